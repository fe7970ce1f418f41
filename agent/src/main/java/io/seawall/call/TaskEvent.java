package io.seawall.call;

import io.seawall.guard.Deadline;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's executors and futures report, so that a deadline follows a request's tasks. No
 * task is wrapped: queues compare tasks, and applications remove them and cast them.
 */
public enum TaskEvent {
  /** A future or a stage is made. */
  MADE,
  /** A task is given to a pool. */
  QUEUED,
  /** A pool's thread has its next task. It does nothing else, so there is nothing to put back. */
  TAKEN,
  /** A future or a stage begins to run, perhaps within another. It may be tried more than once. */
  BEGINS,
  ENDS;

  private static final TaskEvent[] ALL = values();
  private static final TaskDeadlines DEADLINES = new TaskDeadlines();

  /** Loads the classes that an event needs. Loading one during an event could cause another. */
  public static void prepare() {
    Deadline sample = new Deadline(0, 0, 0);
    DEADLINES.add(sample, sample);
    DEADLINES.remove(sample);
    DeadlineSource.ask(null);
    ThreadContext thread = ThreadContext.current();
    QUEUED.happen(sample, thread);
    BEGINS.happen(sample, thread);
    ENDS.happen(sample, thread);
  }

  /** How rewritten code names it. */
  @SuppressWarnings("EnumOrdinal")
  public int code() {
    return ordinal();
  }

  public static void report(@Nullable Object task, int code) {
    try {
      ALL[code].happen(task, ThreadContext.current());
    } catch (RuntimeException | LinkageError | VirtualMachineError fault) {
      // The task goes without its deadline, which is better than not running.
    }
  }

  private void happen(@Nullable Object task, ThreadContext thread) {
    if (this == MADE || (this == QUEUED && isPlain(task))) {
      Deadline deadline = thread.deadline();
      Deadline handed = deadline != null && deadline.isOpen() ? deadline.forTasks() : null;
      if (task != null && handed != null) {
        DEADLINES.add(task, handed);
      }
    } else if (this == TAKEN) {
      thread.swapDeadline(task != null && isPlain(task) ? DEADLINES.remove(task) : null);
    } else if (this == BEGINS) {
      thread.enterTask();
      thread.swapDeadline(
          task == null ? null : isStage(task) ? DEADLINES.get(task) : DEADLINES.remove(task));
    } else {
      thread.leaveTask();
    }
  }

  /** Only a stage can begin twice. The entries of the others would crowd the table. */
  private static boolean isStage(Object task) {
    return task instanceof AsynchronousCompletionTask;
  }

  /** The others report for themselves, in whichever executor they run. */
  private static boolean isPlain(@Nullable Object task) {
    return !(task instanceof FutureTask || task instanceof ForkJoinTask);
  }
}
