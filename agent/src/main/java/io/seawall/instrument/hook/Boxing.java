package io.seawall.instrument.hook;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Bytecode that moves the top of the stack between its own type and Object. */
public final class Boxing {
  /** In the order of {@link Type#getSort}. */
  private static final String[] BOXES = {
    "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
  };

  private Boxing() {}

  public static void box(MethodVisitor code, Type type) {
    if (type.getSort() == Type.VOID) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else if (!isReference(type)) {
      String box = boxOf(type);
      String descriptor = "(" + type.getDescriptor() + ")L" + box + ";";
      code.visitMethodInsn(Opcodes.INVOKESTATIC, box, "valueOf", descriptor, false);
    }
  }

  public static void unbox(MethodVisitor code, Type type) {
    if (type.getSort() == Type.VOID) {
      code.visitInsn(Opcodes.POP);
    } else if (isReference(type)) {
      code.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    } else {
      String box = boxOf(type);
      String method = type.getClassName() + "Value";
      code.visitTypeInsn(Opcodes.CHECKCAST, box);
      code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, box, method, "()" + type.getDescriptor(), false);
    }
  }

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  private static String boxOf(Type primitive) {
    return "java/lang/" + BOXES[primitive.getSort()];
  }
}
