package io.seawall.instrument.weave;

import io.seawall.call.TaskEvent;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Makes one of the JDK's executors or futures report its {@link TaskEvent}s. */
final class TaskRewriter extends ClassVisitor {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final String FUTURE = "java/util/concurrent/FutureTask";
  private static final String FORK_JOIN = "java/util/concurrent/ForkJoinTask";

  /** All of these that run an application's code are fork-join tasks too. */
  private static final String STAGES = "java/util/concurrent/CompletableFuture$";

  private static final int EXTRA_STACK = 3;

  private enum Place {
    /** A constructor, as it returns. */
    MADE,
    EXECUTE,
    FIRST_TASK,
    /** Not the loop around it: a thread that is in that already would never run its new code. */
    NEXT_TASK,
    RUN
  }

  private final String className;

  private TaskRewriter(String className, ClassWriter out) {
    super(Opcodes.ASM9, out);
    this.className = className;
  }

  static boolean covers(String className) {
    return className.equals(POOL)
        || className.equals(FUTURE)
        || className.equals(FORK_JOIN)
        || (className.startsWith(STAGES) && !className.contains("$$"));
  }

  static byte[] rewrite(String className, byte[] classFile) {
    ClassReader in = new ClassReader(classFile);
    ClassWriter out = new ClassWriter(in, 0);
    in.accept(new TaskRewriter(className, out), 0);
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
    Place place = (access & Opcodes.ACC_STATIC) != 0 ? null : placeOf(name);
    return place == null ? out : new Reporter(out, place);
  }

  /** A periodic task runs in {@code runAndReset}, and so never has a deadline. */
  private @Nullable Place placeOf(String method) {
    if (className.equals(POOL)) {
      return method.equals("execute")
          ? Place.EXECUTE
          : method.equals("runWorker")
              ? Place.FIRST_TASK
              : method.equals("getTask") ? Place.NEXT_TASK : null;
    }
    if (className.startsWith(STAGES)) {
      boolean runs =
          method.equals("tryFire") || (method.equals("run") && className.contains("$Async"));
      return runs ? Place.RUN : null;
    }
    return method.equals("<init>")
        ? Place.MADE
        : method.equals(className.equals(FUTURE) ? "run" : "doExec") ? Place.RUN : null;
  }

  private static final class Reporter extends MethodVisitor {
    private final Place place;
    private final Label body = new Label();

    Reporter(MethodVisitor out, Place place) {
      super(Opcodes.ASM9, out);
      this.place = place;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (place == Place.EXECUTE) {
        report(1, TaskEvent.QUEUED);
      } else if (place == Place.FIRST_TASK) {
        mv.visitVarInsn(Opcodes.ALOAD, 1);
        mv.visitFieldInsn(Opcodes.GETFIELD, POOL + "$Worker", "firstTask", "Ljava/lang/Runnable;");
        BridgeCalls.task(mv, TaskEvent.TAKEN);
      } else if (place == Place.RUN) {
        report(0, TaskEvent.BEGINS);
        mv.visitLabel(body);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        if (place == Place.MADE) {
          report(0, TaskEvent.MADE);
        } else if (place == Place.NEXT_TASK) {
          mv.visitInsn(Opcodes.DUP);
          BridgeCalls.task(mv, TaskEvent.TAKEN);
        } else if (place == Place.RUN) {
          reportEnd();
        }
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      if (place == Place.RUN) {
        Label thrown = new Label();
        mv.visitLabel(thrown);
        mv.visitTryCatchBlock(body, thrown, thrown, null);
        mv.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        reportEnd();
        mv.visitInsn(Opcodes.ATHROW);
      }
      super.visitMaxs(stack + EXTRA_STACK, locals);
    }

    private void report(int variable, TaskEvent event) {
      mv.visitVarInsn(Opcodes.ALOAD, variable);
      BridgeCalls.task(mv, event);
    }

    private void reportEnd() {
      mv.visitInsn(Opcodes.ACONST_NULL);
      BridgeCalls.task(mv, TaskEvent.ENDS);
    }
  }
}
