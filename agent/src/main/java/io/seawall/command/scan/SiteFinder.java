package io.seawall.command.scan;

import java.util.function.BiConsumer;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Reports each remote call and method reference in a class. */
final class SiteFinder extends ClassVisitor {
  /** Takes the API, and the place as a stack trace would name it. */
  private final BiConsumer<String, String> sites;

  private final String className;

  SiteFinder(String className, BiConsumer<String, String> sites) {
    super(Opcodes.ASM9);
    this.className = className;
    this.sites = sites;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String method,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      private int line;

      @Override
      public void visitLineNumber(int number, Label start) {
        line = number;
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String type, boolean isInterface) {
        note(owner, name);
      }

      @Override
      public void visitInvokeDynamicInsn(
          String name, String type, Handle bootstrap, Object... arguments) {
        for (Object argument : arguments) {
          if (argument instanceof Handle) {
            note(((Handle) argument).getOwner(), ((Handle) argument).getName());
          }
        }
      }

      private void note(String owner, String name) {
        String api = RemoteMethods.apiOf(owner, name);
        if (api != null) {
          sites.accept(
              api,
              className + "." + method + (line == 0 ? "" : ":" + line) + "  " + api + " " + name);
        }
      }
    };
  }
}
