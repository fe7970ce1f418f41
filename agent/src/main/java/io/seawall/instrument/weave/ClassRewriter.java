package io.seawall.instrument.weave;

import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Rewrites one class's call sites and adds its prologues. It adds and removes no member. */
final class ClassRewriter extends ClassVisitor {
  private static final int MAJOR_VERSION_OFFSET = 6;
  private static final int METHOD_REFERENCE = 10;
  private static final int INTERFACE_METHOD_REFERENCE = 11;

  private final HookIndex index;
  private final String className;
  private final boolean hasFrames;
  private final boolean rewritesSites;
  private boolean changed;

  private ClassRewriter(HookIndex index, ClassReader in, ClassWriter out, boolean rewritesSites) {
    super(Opcodes.ASM9, out);
    this.index = index;
    this.rewritesSites = rewritesSites;
    className = in.getClassName();
    hasFrames = in.readUnsignedShort(MAJOR_VERSION_OFFSET) >= Opcodes.V1_6;
  }

  /** Returns null if there is nothing to change. */
  static byte @Nullable [] rewrite(HookIndex index, byte[] classFile, boolean mayRewriteSites) {
    ClassReader in = new ClassReader(classFile);
    ClassWriter out = new ClassWriter(in, 0);
    boolean rewritesSites = mayRewriteSites && callsAHookedMethod(index, in);
    ClassRewriter rewriter = new ClassRewriter(index, in, out, rewritesSites);
    in.accept(rewriter, 0);
    return rewriter.changed ? out.toByteArray() : null;
  }

  /** The constant pool tells, and then the code of most classes need not be parsed. */
  private static boolean callsAHookedMethod(HookIndex index, ClassReader in) {
    String className = in.getClassName();
    char[] buffer = new char[in.getMaxStringLength()];
    for (int item = 1; item < in.getItemCount(); item++) {
      int at = in.getItem(item);
      int tag = at == 0 ? 0 : in.readByte(at - 1);
      if (tag == METHOD_REFERENCE || tag == INTERFACE_METHOD_REFERENCE) {
        int nameAndType = in.getItem(in.readUnsignedShort(at + 2));
        String name = in.readUTF8(nameAndType, buffer);
        String descriptor = in.readUTF8(nameAndType + 2, buffer);
        if (index.forSite(className, in.readClass(at, buffer), name, descriptor)
            != HookIndex.NONE) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
    List<Integer> prologues = index.forMethod(className, name, descriptor, exceptions);
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    for (int i = prologues.size() - 1; i >= 0; i--) {
      if (index.hooks.get(prologues.get(i)).seesResult() != isStatic) {
        prologues.remove(i);
      }
    }
    // ASM copies a method without parsing it when it is given its own writer back.
    return prologues.isEmpty() && !rewritesSites
        ? out
        : new MethodRewriter(out, access, descriptor, prologues);
  }

  private final class MethodRewriter extends MethodVisitor {
    private final boolean isPublic;
    private final String descriptor;
    private final List<Integer> prologues;
    private int neededStack;
    private int extraStack;

    MethodRewriter(MethodVisitor out, int access, String descriptor, List<Integer> prologues) {
      super(Opcodes.ASM9, out);
      this.isPublic = (access & Opcodes.ACC_PUBLIC) != 0;
      this.descriptor = descriptor;
      this.prologues = prologues;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (int hook : prologues) {
        if (index.hooks.get(hook).seesResult()) {
          continue;
        } else if (index.hooks.get(hook).notice) {
          BridgeCalls.notice(mv, hook, descriptor);
        } else if (isPublic || index.hooks.get(hook).isProtected()) {
          BridgeCalls.prologue(mv, hook, descriptor, binaryName(), hasFrames);
        } else {
          continue;
        }
        neededStack = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) + BridgeCalls.EXTRA_STACK;
        changed = true;
      }
    }

    @Override
    public void visitInsn(int opcode) {
      for (int i = 0; opcode == Opcodes.ARETURN && i < prologues.size(); i++) {
        if (index.hooks.get(prologues.get(i)).seesResult()) {
          BridgeCalls.result(mv, prologues.get(i));
          extraStack = BridgeCalls.EXTRA_STACK;
          changed = true;
        }
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String called, boolean isInterface) {
      boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
      int hook =
          virtual && rewritesSites ? index.forSite(className, owner, name, called) : HookIndex.NONE;
      if (hook == HookIndex.NONE) {
        super.visitMethodInsn(opcode, owner, name, called, isInterface);
        return;
      }
      BridgeCalls.call(mv, hook, called, binaryName());
      extraStack = BridgeCalls.EXTRA_STACK;
      changed = true;
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack + extraStack, neededStack), locals);
    }

    private String binaryName() {
      return className.replace('/', '.');
    }
  }
}
