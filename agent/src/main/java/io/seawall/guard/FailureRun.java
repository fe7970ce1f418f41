package io.seawall.guard;

/** The failures since the last success. Its owner locks it. */
final class FailureRun {
  private int length;

  /** The length before the latest good headers. It counts again if that body fails. */
  private int interrupted;

  /**
   * The bodies that have failed since the last whole one. Good headers do not reset this, or
   * overlapping calls would hide a server that always breaks off its bodies.
   */
  private int failedBodies;

  private long since;
  private long last;
  private long slowest;
  private boolean endsInABody;

  FailureRun(long now) {
    since = now;
    last = now;
  }

  /** {@code lastGood} is when the destination last answered well. */
  void add(boolean inBody, long start, long now, long lastGood) {
    if (isEmpty() || start - last >= AutoOpenPhase.QUIET_NANOS) {
      since = lastGood - start > 0 ? lastGood : start;
      slowest = 0;
    }
    last = now;
    slowest = Math.max(slowest, now - start);
    endsInABody = inBody;
    if (inBody) {
      failedBodies++;
      length = Math.max(failedBodies, interrupted + length + 1);
      interrupted = 0;
    } else {
      length++;
    }
  }

  void interruptByHeaders() {
    interrupted = length;
    length = 0;
  }

  void end() {
    length = 0;
    interrupted = 0;
    failedBodies = 0;
  }

  int length() {
    return length;
  }

  boolean isEmpty() {
    return length == 0 && failedBodies == 0;
  }

  /** When the destination seems to have gone down. */
  long since() {
    return since;
  }

  long slowest() {
    return slowest;
  }

  boolean endsInABody() {
    return endsInABody;
  }
}
