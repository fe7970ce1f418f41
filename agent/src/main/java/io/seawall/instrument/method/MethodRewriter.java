package io.seawall.instrument.method;

import io.seawall.instrument.bridge.SeawallBridge;
import io.seawall.instrument.hook.Boxing;
import io.seawall.instrument.hook.MethodKey;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Begins each chosen method with {@code if ((call = divert(type, key)) != null) return
 * callNamed(call, this, arguments);}. It adds no member, so it also serves a loaded class.
 */
final class MethodRewriter extends ClassVisitor {
  private static final String BRIDGE = Type.getInternalName(SeawallBridge.class);
  private static final String OBJECT = "java/lang/Object";
  private static final String LOOKUP = "java/lang/invoke/MethodHandles$Lookup";
  private static final String DIVERT = "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Object;";
  private static final String CALL =
      "(Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
  private static final int MAJOR_VERSION_OFFSET = 6;

  /** The call, the receiver, the array twice, an index and a long. */
  private static final int STACK = 7;

  private final List<MethodKey> chosen;
  private final int version;

  private MethodRewriter(ClassWriter out, List<MethodKey> chosen, int version) {
    super(Opcodes.ASM9, out);
    this.chosen = chosen;
    this.version = version;
  }

  static byte[] rewrite(ClassReader in, List<MethodKey> chosen) {
    ClassWriter out = new ClassWriter(in, 0);
    in.accept(new MethodRewriter(out, chosen, in.readUnsignedShort(MAJOR_VERSION_OFFSET)), 0);
    return out.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
    for (MethodKey method : chosen) {
      if (method.name.equals(name) && method.descriptor.equals(descriptor)) {
        return new Prologue(out, method);
      }
    }
    return out;
  }

  private final class Prologue extends MethodVisitor {
    private final MethodKey method;

    Prologue(MethodVisitor out, MethodKey method) {
      super(Opcodes.ASM9, out);
      this.method = method;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label body = new Label();
      loadType();
      mv.visitLdcInsn(method.toString());
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "divert", DIVERT, false);
      mv.visitInsn(Opcodes.DUP);
      mv.visitJumpInsn(Opcodes.IFNULL, body);
      loadReceiverAndArguments();
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "callNamed", CALL, false);
      Type result = Type.getReturnType(method.descriptor);
      Boxing.unbox(mv, result);
      mv.visitInsn(result.getOpcode(Opcodes.IRETURN));
      mv.visitLabel(body);
      if (version >= Opcodes.V1_6) {
        mv.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
      }
      mv.visitInsn(Opcodes.POP);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, STACK), locals);
    }

    private void loadType() {
      String givesAClass = "()Ljava/lang/Class;";
      if (!method.isStatic()) {
        mv.visitVarInsn(Opcodes.ALOAD, 0);
        mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, OBJECT, "getClass", givesAClass, false);
      } else if (version >= Opcodes.V1_5) {
        mv.visitLdcInsn(Type.getObjectType(method.owner));
      } else {
        // Before Java 5 a class is no constant.
        String handles = "java/lang/invoke/MethodHandles";
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, handles, "lookup", "()L" + LOOKUP + ";", false);
        mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, LOOKUP, "lookupClass", givesAClass, false);
      }
    }

    private void loadReceiverAndArguments() {
      int slot = 0;
      if (method.isStatic()) {
        mv.visitInsn(Opcodes.ACONST_NULL);
      } else {
        mv.visitVarInsn(Opcodes.ALOAD, slot++);
      }
      Type[] parameters = Type.getArgumentTypes(method.descriptor);
      if (parameters.length == 0) {
        mv.visitInsn(Opcodes.ACONST_NULL);
        return;
      }
      mv.visitIntInsn(Opcodes.SIPUSH, parameters.length);
      mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
      for (int i = 0; i < parameters.length; i++) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitIntInsn(Opcodes.SIPUSH, i);
        mv.visitVarInsn(parameters[i].getOpcode(Opcodes.ILOAD), slot);
        Boxing.box(mv, parameters[i]);
        mv.visitInsn(Opcodes.AASTORE);
        slot += parameters[i].getSize();
      }
    }
  }
}
