package io.seawall.client;

/** Interrupts a caller only while it is inside one call, and leaves no flag of ours behind. */
public final class Interrupter {
  private final Thread caller = Thread.currentThread();
  private boolean finished;
  private boolean interrupted;
  private int holds;

  public synchronized void interrupt() {
    // A flag that is already set is the application's, and will end the wait just as well.
    if (!finished && !caller.isInterrupted()) {
      interrupted = true;
      if (holds == 0) {
        caller.interrupt();
      }
    }
  }

  /** The caller puts our interrupt off until {@link #release}. */
  public synchronized void hold() {
    if (holds++ == 0 && interrupted) {
      Thread.interrupted();
    }
  }

  public synchronized void release() {
    if (--holds == 0 && interrupted) {
      caller.interrupt();
    }
  }

  /** The caller calls this as it leaves the call. Returns whether we interrupted it. */
  public synchronized boolean finish() {
    if (interrupted && !finished) {
      Thread.interrupted();
    }
    finished = true;
    return interrupted;
  }
}
