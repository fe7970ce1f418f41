package io.seawall.instrument.weave;

import io.seawall.call.TaskEvent;
import io.seawall.instrument.bridge.SeawallBridge;
import io.seawall.instrument.hook.Boxing;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** The bytecode that leads to the bridge. It needs no local variable and changes no frame. */
final class BridgeCalls {
  /** The most that any of this puts on the stack above a call's own operands. */
  static final int EXTRA_STACK = 4;

  private static final String BRIDGE = Type.getInternalName(SeawallBridge.class);
  private static final String CALL =
      "(Ljava/lang/Object;[Ljava/lang/Object;ILjava/lang/String;)Ljava/lang/Object;";
  private static final String WANTED = "(Ljava/lang/Object;ILjava/lang/String;)Z";
  private static final String NOTICE = "(Ljava/lang/Object;[Ljava/lang/Object;I)V";
  private static final String RESULT = "(Ljava/lang/Object;I)V";

  private BridgeCalls() {}

  /** Has the stack effect of invoking a method with this descriptor. */
  static void call(MethodVisitor code, int hook, String descriptor, @Nullable String site) {
    packArguments(code, descriptor);
    code.visitIntInsn(Opcodes.SIPUSH, hook);
    if (site == null) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitLdcInsn(site);
    }
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "call", CALL, false);
    Boxing.unbox(code, Type.getReturnType(descriptor));
  }

  /** {@code if (wanted(this)) return call(this, arguments);} */
  static void prologue(
      MethodVisitor code, int hook, String descriptor, String declaring, boolean hasFrames) {
    Label body = new Label();
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitIntInsn(Opcodes.SIPUSH, hook);
    code.visitLdcInsn(declaring);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "wanted", WANTED, false);
    code.visitJumpInsn(Opcodes.IFEQ, body);
    loadParameters(code, descriptor);
    call(code, hook, descriptor, null);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    code.visitLabel(body);
    if (hasFrames) {
      code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    }
    // The method may begin with a frame of its own, and two cannot share an offset.
    code.visitInsn(Opcodes.NOP);
  }

  /** {@code notice(this, arguments);} */
  static void notice(MethodVisitor code, int hook, String descriptor) {
    loadParameters(code, descriptor);
    packArguments(code, descriptor);
    code.visitIntInsn(Opcodes.SIPUSH, hook);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "notice", NOTICE, false);
  }

  /** {@code result(value);} for the value on top of the stack, which stays there. */
  static void result(MethodVisitor code, int hook) {
    code.visitInsn(Opcodes.DUP);
    code.visitIntInsn(Opcodes.SIPUSH, hook);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "result", RESULT, false);
  }

  /** {@code task(value);} for the value on top of the stack, which it takes. */
  static void task(MethodVisitor code, TaskEvent event) {
    code.visitIntInsn(Opcodes.BIPUSH, event.code());
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "task", RESULT, false);
  }

  private static void loadParameters(MethodVisitor code, String descriptor) {
    code.visitVarInsn(Opcodes.ALOAD, 0);
    int slot = 1;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
      slot += parameter.getSize();
    }
  }

  /** Replaces the arguments on the stack by an array of them, or by null if there are none. */
  private static void packArguments(MethodVisitor code, String descriptor) {
    Type[] arguments = Type.getArgumentTypes(descriptor);
    if (arguments.length == 0) {
      code.visitInsn(Opcodes.ACONST_NULL);
      return;
    }
    code.visitIntInsn(Opcodes.BIPUSH, arguments.length);
    code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
    for (int i = arguments.length - 1; i >= 0; i--) {
      // value array -> array array value
      if (arguments[i].getSize() == 1) {
        code.visitInsn(Opcodes.DUP_X1);
        code.visitInsn(Opcodes.SWAP);
      } else {
        code.visitInsn(Opcodes.DUP_X2);
        code.visitInsn(Opcodes.DUP_X2);
        code.visitInsn(Opcodes.POP);
      }
      Boxing.box(code, arguments[i]);
      code.visitIntInsn(Opcodes.BIPUSH, i);
      code.visitInsn(Opcodes.SWAP);
      code.visitInsn(Opcodes.AASTORE);
    }
  }
}
