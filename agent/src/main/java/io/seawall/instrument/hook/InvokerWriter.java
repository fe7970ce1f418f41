package io.seawall.instrument.hook;

import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Writes a hook's {@link Invoker}: a direct call is quicker than reflection, and wraps nothing. */
final class InvokerWriter {
  private InvokerWriter() {}

  static byte[] write(String name, Hook hook, boolean ownerIsInterface) {
    String parent = Type.getInternalName(Invoker.class);
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name.replace('.', '/'), null, parent, null);

    MethodVisitor constructor = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);

    String erased = "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
    MethodVisitor invoke = type.visitMethod(Opcodes.ACC_PUBLIC, "invoke", erased, null, null);
    invoke.visitVarInsn(Opcodes.ALOAD, 1);
    invoke.visitTypeInsn(Opcodes.CHECKCAST, hook.owner);
    Type[] parameters = Type.getArgumentTypes(hook.descriptor);
    for (int i = 0; i < parameters.length; i++) {
      invoke.visitVarInsn(Opcodes.ALOAD, 2);
      invoke.visitIntInsn(Opcodes.BIPUSH, i);
      invoke.visitInsn(Opcodes.AALOAD);
      Boxing.unbox(invoke, parameters[i]);
    }
    int opcode = ownerIsInterface ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    invoke.visitMethodInsn(opcode, hook.owner, hook.name, hook.descriptor, ownerIsInterface);
    Boxing.box(invoke, Type.getReturnType(hook.descriptor));
    invoke.visitInsn(Opcodes.ARETURN);
    invoke.visitMaxs(0, 0);
    return type.toByteArray();
  }
}
