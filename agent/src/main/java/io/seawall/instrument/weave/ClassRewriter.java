package io.seawall.instrument.weave;

import java.util.BitSet;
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

  private final HookIndex index;
  private final String className;
  private final boolean hasFrames;
  private final BitSet methodsWithSites;
  private int methods;
  private boolean changed;

  private ClassRewriter(HookIndex index, ClassReader in, ClassWriter out, BitSet methodsWithSites) {
    super(Opcodes.ASM9, out);
    this.index = index;
    this.methodsWithSites = methodsWithSites;
    className = in.getClassName();
    hasFrames = in.readUnsignedShort(MAJOR_VERSION_OFFSET) >= Opcodes.V1_6;
  }

  /** Returns null if there is nothing to change. */
  static byte @Nullable [] rewrite(HookIndex index, byte[] classFile, boolean mayRewriteSites) {
    ClassReader in = new ClassReader(classFile);
    BitSet sites = mayRewriteSites ? SiteScan.methodsWithSites(index, in) : new BitSet();
    if (sites.isEmpty() && !hasPrologues(index, in)) {
      return null;
    }
    ClassWriter out = new ClassWriter(in, 0);
    ClassRewriter rewriter = new ClassRewriter(index, in, out, sites);
    in.accept(rewriter, 0);
    return rewriter.changed ? out.toByteArray() : null;
  }

  /** Most classes that mention a client only catch its exceptions, and need no writer. */
  private static boolean hasPrologues(HookIndex index, ClassReader in) {
    String className = in.getClassName();
    boolean[] found = {false};
    in.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            found[0] |= !index.forMethod(className, name, descriptor, exceptions).isEmpty();
            return null;
          }
        },
        ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return found[0];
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
    boolean rewritesSites = methodsWithSites.get(methods++);
    // ASM copies a method without parsing it when it is given its own writer back.
    return prologues.isEmpty() && !rewritesSites
        ? out
        : new MethodRewriter(out, access, descriptor, prologues, rewritesSites);
  }

  private final class MethodRewriter extends MethodVisitor {
    private final boolean isPublic;
    private final String descriptor;
    private final List<Integer> prologues;
    private final boolean rewritesSites;
    private int neededStack;
    private int extraStack;

    MethodRewriter(
        MethodVisitor out,
        int access,
        String descriptor,
        List<Integer> prologues,
        boolean rewritesSites) {
      super(Opcodes.ASM9, out);
      this.isPublic = (access & Opcodes.ACC_PUBLIC) != 0;
      this.descriptor = descriptor;
      this.prologues = prologues;
      this.rewritesSites = rewritesSites;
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
