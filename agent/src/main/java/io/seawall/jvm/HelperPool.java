package io.seawall.jvm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.jvm.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order of arrival, on threads that end when idle. Unlike the JDK's pools, it keeps a
 * task for which no thread can be started, and makes up for threads that are stuck. It waits on a
 * monitor, since that needs no memory.
 */
public final class HelperPool implements Executor {
  private static final long STUCK_NANOS = MILLISECONDS.toNanos(100);

  /** The JVM prints a warning for each thread that it cannot start. */
  private static final long NANOS_BETWEEN_FAILED_STARTS = SECONDS.toNanos(1);

  /** A start takes time, which the watchdog also needs for its alarms. */
  private static final int MOST_STARTS_AT_ONCE = 4;

  private final ThreadFactory threads;
  private final int usual;
  private final int most;
  private final long idleNanos;
  private final List<Worker> workers = new ArrayList<>();
  private @Nullable Node first;
  private @Nullable Node last;
  private volatile int queued;
  private int running;
  private int busy;
  private long nextStart = System.nanoTime();
  private volatile boolean keepsOne;
  private volatile boolean wantsStandby;
  private volatile boolean startFailed;

  /** A thread that has nothing of the application in its thread-locals, and so may stay. */
  private @Nullable Worker standby;

  /** It has up to {@code usual} threads, and up to {@code most} with those that are stuck. */
  HelperPool(ThreadFactory threads, int usual, int most, long idleNanos) {
    this.threads = threads;
    this.usual = usual;
    this.most = most;
    this.idleNanos = idleNanos;
  }

  /** From now on it keeps one thread, so that it still works when the JVM can start no more. */
  public void keepOne() {
    if (!keepsOne) {
      keepsOne = true;
      wantsStandby = true;
    }
  }

  /** It throws only if there is no memory to queue the task. */
  @Override
  public void execute(Runnable task) {
    Node node = new Node(task);
    synchronized (this) {
      if (last == null) {
        first = node;
      } else {
        last.next = node;
      }
      last = node;
      queued++;
      notify();
    }
    startWorker(false);
  }

  /** Starts the threads that are missing, and returns whether it did. One thread calls it often. */
  boolean tend() {
    int started = 0;
    while (started < MOST_STARTS_AT_ONCE && (queued > 0 || wantsStandby) && startWorker(true)) {
      started++;
    }
    if (startFailed) {
      startFailed = false;
      Log.once("cannot start a thread, so cancels and callbacks may be late until threads end");
    }
    return started > 0;
  }

  private boolean startWorker(boolean tending) {
    Worker worker = null;
    try {
      worker = addWorkerIfNeeded(tending);
      if (worker != null) {
        threads.newThread(worker).start();
      }
      return worker != null;
    } catch (RuntimeException | Error noThreadOrMemory) {
      synchronized (this) {
        workers.remove(worker);
        nextStart = System.nanoTime() + NANOS_BETWEEN_FAILED_STARTS;
        wantsStandby = keepsOne && running == 0;
      }
      startFailed = true;
      return false;
    }
  }

  private synchronized @Nullable Worker addWorkerIfNeeded(boolean tending) {
    long now = System.nanoTime();
    int size = workers.size();
    boolean forTask =
        queued > size - busy && size < most && size - (tending ? stuckAt(now) : 0) < usual;
    // A thread inherits from the one that makes it, which therefore must not be the application's.
    boolean forStandby = tending && wantsStandby;
    if (now - nextStart < 0 || !(forTask || forStandby)) {
      return null;
    }
    Worker worker = new Worker(forStandby);
    workers.add(worker);
    if (forStandby) {
      wantsStandby = false;
    }
    return worker;
  }

  private int stuckAt(long now) {
    int stuck = 0;
    for (int i = 0; i < workers.size(); i++) {
      Worker worker = workers.get(i);
      stuck += worker.isBusy && now - worker.since >= STUCK_NANOS ? 1 : 0;
    }
    return stuck;
  }

  private synchronized void join(Worker worker) {
    running++;
    worker.since = System.nanoTime();
    if (worker.isStandby) {
      standby = worker;
      notifyAll();
    }
  }

  /** Waits for the worker's next task. Returns null if it is to end. */
  private synchronized @Nullable Runnable take(Worker worker) {
    if (worker.isBusy) {
      worker.isBusy = false;
      worker.since = System.nanoTime();
      busy--;
    }
    // A standby beside the thread that it relieves must not make two of a pool of one.
    while (first == null || busy >= most) {
      if (mayEnd(worker)) {
        workers.remove(worker);
        running--;
        return null;
      }
      try {
        wait(NANOSECONDS.toMillis(idleNanos));
      } catch (InterruptedException | OutOfMemoryError interrupted) {
        // Some applications interrupt every thread that they find.
      }
    }
    Runnable task = first.task;
    first = first.next;
    last = first == null ? null : last;
    queued--;
    standby = standby == worker ? null : standby;
    worker.isBusy = true;
    worker.since = System.nanoTime();
    busy++;
    return task;
  }

  private boolean mayEnd(Worker idle) {
    boolean isSurplus = running - busy > usual + 1;
    if (idle == standby || (!isSurplus && System.nanoTime() - idle.since < idleNanos)) {
      return false;
    }
    if (keepsOne && running == 1) {
      wantsStandby = workers.size() == 1;
      return false;
    }
    return true;
  }

  private static final class Node {
    final Runnable task;
    @Nullable Node next;

    Node(Runnable task) {
      this.task = task;
    }
  }

  private final class Worker implements Runnable {
    final boolean isStandby;
    boolean isBusy;

    /** When it became busy or idle. */
    long since;

    Worker(boolean isStandby) {
      this.isStandby = isStandby;
    }

    @Override
    public void run() {
      join(this);
      boolean more = true;
      while (more) {
        more = runNext();
      }
    }

    /** A method of its own, so that no frame holds the last task while the thread is idle. */
    private boolean runNext() {
      Runnable task = take(this);
      if (task == null) {
        return false;
      }
      Thread.interrupted();
      try {
        task.run();
      } catch (Throwable thrown) {
        report(thrown);
      }
      return true;
    }

    /** As if the thread had died of it, but it lives, since there may be no other to be had. */
    private void report(Throwable thrown) {
      try {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
      } catch (Throwable fromTheHandler) {
        // The JVM ignores that too.
      }
    }
  }
}
