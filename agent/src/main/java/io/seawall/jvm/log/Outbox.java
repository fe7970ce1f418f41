package io.seawall.jvm.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Lines on their way to a writer that may block. Whoever adds one never waits. */
final class Outbox {
  static final int MOST_WAITING = 1_000;

  private final Executor inOrder;
  private final BiConsumer<Level, String> writer;
  private long added;
  private long written;
  private long dropped;

  Outbox(Executor inOrder, BiConsumer<Level, String> writer) {
    this.inOrder = inOrder;
    this.writer = writer;
  }

  void add(Level level, String text) {
    Line line = new Line(level, text);
    synchronized (this) {
      if (added - written >= MOST_WAITING) {
        dropped++;
        return;
      }
      inOrder.execute(line);
      added++;
    }
  }

  /** Waits until the lines that have been added are written, but no longer than this. */
  synchronized void flush(long patienceNanos) {
    long end = System.nanoTime() + patienceNanos;
    long wanted = added;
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

  private final class Line implements Runnable {
    private final Level level;
    private final String text;

    Line(Level level, String text) {
      this.level = level;
      this.text = text;
    }

    @Override
    public void run() {
      try {
        writer.accept(level, text);
        long lost = takeDroppedIfLast();
        if (lost > 0) {
          writer.accept(Level.WARN, lost + " lines were dropped, since stderr did not take them");
        }
      } catch (RuntimeException | Error unwritable) {
        // There is nowhere to say so, and a line about it would fail in the same way.
      } finally {
        countWritten();
      }
    }
  }
}
