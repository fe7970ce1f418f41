package io.seawall.call;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Alarm;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import java.util.concurrent.CompletableFuture;

/**
 * Ends a wait for a permit when the application's own timeout is up. The client cannot do that,
 * since it has not seen the call yet.
 */
final class CallersTimeout extends Alarm {
  private final Permit permit;
  private final CompletableFuture<?> admission;

  private CallersTimeout(Permit permit, CompletableFuture<?> admission) {
    super(permit.guard.watchdog);
    this.permit = permit;
    this.admission = admission;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  static void bound(Permit permit, CompletableFuture<?> admission, long nanosLeft) {
    if (nanosLeft != NONE) {
      CallersTimeout alarm = new CallersTimeout(permit, admission);
      alarm.armAfter(nanosLeft);
      admission.thenRun(alarm::disarm);
    }
  }

  @Override
  public void run() {
    if (!admission.isDone()) {
      permit.end(Outcome.IGNORED);
    }
  }
}
