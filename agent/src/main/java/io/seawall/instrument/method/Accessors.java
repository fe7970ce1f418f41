package io.seawall.instrument.method;

import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the methods that only read or write one field. An open breaker would keep the application
 * from a result that it has already, and their successes would keep a breaker closed.
 */
final class Accessors extends ClassVisitor {
  private final Set<String> found = new HashSet<>();

  private Accessors() {
    super(Opcodes.ASM9);
  }

  /** Each is a name and a descriptor. */
  static Set<String> of(ClassReader type) {
    Accessors accessors = new Accessors();
    type.accept(accessors, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return accessors.found;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      private int fields;
      private boolean doesMore;

      @Override
      public void visitFieldInsn(int opcode, String owner, String field, String type) {
        fields++;
      }

      @Override
      public void visitInsn(int opcode) {
        doesMore |= opcode < Opcodes.IRETURN || opcode > Opcodes.RETURN;
      }

      @Override
      public void visitMethodInsn(int opcode, String owner, String called, String type, boolean i) {
        doesMore = true;
      }

      @Override
      public void visitInvokeDynamicInsn(String called, String type, Handle by, Object... with) {
        doesMore = true;
      }

      @Override
      public void visitLabel(Label targetOfAJump) {
        doesMore = true;
      }

      @Override
      public void visitEnd() {
        if (fields == 1 && !doesMore) {
          found.add(name + descriptor);
        }
      }
    };
  }
}
