package io.seawall.jvm.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Lines on their way to a writer that may block. Whoever adds one never waits. */
final class Outbox {
  static final int MOST_WAITING = 1_000;

  private final Executor inOrder;
  private long added;
  private long written;
  private long dropped;

  /** How many of the first lines are no longer held back. */
  private long hurried;

  Outbox(Executor inOrder) {
    this.inOrder = inOrder;
  }

  /** The line is held back this long, or until a flush or a line that is not held. */
  void add(Line line, Consumer<Line> writer, long holdNanos) {
    Writing writing = new Writing(line, writer, System.nanoTime() + holdNanos);
    synchronized (this) {
      if (added - written >= MOST_WAITING) {
        dropped++;
        return;
      }
      inOrder.execute(writing);
      added++;
      if (holdNanos == 0) {
        hurry();
      }
    }
  }

  /** Waits until the lines that have been added are written, but no longer than this. */
  synchronized void flush(long patienceNanos) {
    long end = System.nanoTime() + patienceNanos;
    long wanted = added;
    hurry();
    boolean interrupted = false;
    for (long left = patienceNanos; written < wanted && left > 0; left = end - System.nanoTime()) {
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void hurry() {
    hurried = added;
    notifyAll();
  }

  private synchronized void holdUntil(long due) {
    try {
      while (written >= hurried && due - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, due - System.nanoTime());
      }
    } catch (InterruptedException stopping) {
      // The line goes now. The flag stays clear, since it could fail the write.
    }
  }

  /** The count belongs after the lines that were waiting when the others were dropped. */
  private synchronized long takeDroppedIfLast() {
    long count = added - written == 1 ? dropped : 0;
    dropped -= count;
    return count;
  }

  private synchronized void countWritten() {
    written++;
    notifyAll();
  }

  private final class Writing implements Runnable {
    private final Line line;
    private final Consumer<Line> writer;
    private final long due;

    Writing(Line line, Consumer<Line> writer, long due) {
      this.due = due;
      this.line = line;
      this.writer = writer;
    }

    @Override
    public void run() {
      try {
        holdUntil(due);
        writer.accept(line);
        long lost = takeDroppedIfLast();
        if (lost > 0) {
          writer.accept(Line.warning(lost + " lines were dropped, since the log was blocked"));
        }
      } catch (RuntimeException | Error unwritable) {
        // There is nowhere to say so, and a line about it would fail in the same way.
      } finally {
        countWritten();
      }
    }
  }
}
