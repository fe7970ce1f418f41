package io.seawall.guard;

/** Runs an alarm on a helper, and has it rung again if memory ran out. */
final class Ringing implements Runnable {
  private static final int MOST_CAUSES = 8;

  private final Alarm alarm;

  Ringing(Alarm alarm) {
    this.alarm = alarm;
  }

  @Override
  public void run() {
    try {
      alarm.ring();
    } catch (RuntimeException | Error fault) {
      if (!isForLackOfMemory(fault)) {
        throw fault;
      }
      alarm.ringAgainLater();
    }
  }

  /** The JDK wraps the error where it strikes while a lambda is linked. */
  private static boolean isForLackOfMemory(Throwable fault) {
    Throwable cause = fault;
    for (int i = 0; cause != null && i < MOST_CAUSES; i++, cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return true;
      }
    }
    return false;
  }
}
