package io.seawall.client.tcp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;

/**
 * The permit of a connect that has succeeded. That proves little, since the kernel accepts for a
 * server that hangs, and such successes between the missed answers would keep a breaker closed. So
 * the first answer decides, unless the client waits for none.
 */
final class Opening extends Alarm {
  static final long GRACE_NANOS = MILLISECONDS.toNanos(250);

  private final Connection connection;
  private final Permit permit;
  private final boolean judgesAnswers;

  Opening(Connection connection, Permit permit, boolean judgesAnswers) {
    super(permit.guard.watchdog);
    this.connection = connection;
    this.permit = permit;
    this.judgesAnswers = judgesAnswers;
  }

  /** Gives the client a moment to begin its first wait. */
  synchronized void awaitUse() {
    if (disarm()) {
      armAfter(GRACE_NANOS);
    }
  }

  void end(Outcome outcome, long waitedNanos) {
    disarm();
    // Where answers are not judged, the connect itself is all that there is to know.
    permit.end(
        outcome == Outcome.IGNORED && !judgesAnswers ? Outcome.SUCCESS : outcome, waitedNanos);
  }

  @Override
  protected boolean mayRing() {
    return !connection.isInHandshake
        && !connection.writing.isLocked()
        && !(judgesAnswers && connection.awaitsAVerdict());
  }

  @Override
  public void run() {
    connection.judgeOpening(Outcome.SUCCESS, 0);
  }
}
