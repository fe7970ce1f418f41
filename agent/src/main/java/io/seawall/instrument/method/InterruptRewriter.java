package io.seawall.instrument.method;

import io.seawall.instrument.bridge.SeawallBridge;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Has the JDK announce each interrupt, and each use of a channel that an interrupt would close. */
final class InterruptRewriter extends ClassVisitor {
  private static final String BRIDGE = Type.getInternalName(SeawallBridge.class);
  private static final String CHANNEL = "java/nio/channels/spi/AbstractInterruptibleChannel";

  private final boolean isChannel;

  private InterruptRewriter(ClassWriter out, boolean isChannel) {
    super(Opcodes.ASM9, out);
    this.isChannel = isChannel;
  }

  static boolean covers(@Nullable String className) {
    return CHANNEL.equals(className)
        || "java/lang/Thread".equals(className)
        || "java/lang/VirtualThread".equals(className);
  }

  static byte[] rewrite(byte[] classFile) {
    ClassReader in = new ClassReader(classFile);
    ClassWriter out = new ClassWriter(in, 0);
    in.accept(new InterruptRewriter(out, in.getClassName().equals(CHANNEL)), 0);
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
    if (!name.equals(isChannel ? "begin" : "interrupt") || !descriptor.equals("()V")) {
      return out;
    }
    return new MethodVisitor(Opcodes.ASM9, out) {
      @Override
      public void visitCode() {
        super.visitCode();
        if (isChannel) {
          mv.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "usesAChannel", "()V", false);
        } else {
          mv.visitVarInsn(Opcodes.ALOAD, 0);
          mv.visitMethodInsn(
              Opcodes.INVOKESTATIC, BRIDGE, "interrupts", "(Ljava/lang/Thread;)V", false);
        }
      }
    };
  }
}
