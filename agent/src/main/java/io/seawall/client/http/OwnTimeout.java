package io.seawall.client.http;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Alarm;
import io.seawall.guard.Attempt;
import io.seawall.guard.Outcome;
import java.util.concurrent.CompletableFuture;

/**
 * Ends a wait for admission when the application's own timeout, which the client never saw, is up.
 */
final class OwnTimeout extends Alarm {
  private final Attempt attempt;
  private final CompletableFuture<?> verdict;

  private OwnTimeout(Attempt attempt, CompletableFuture<?> verdict) {
    super(attempt.guard.watchdog);
    this.attempt = attempt;
    this.verdict = verdict;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  static void bound(Attempt attempt, CompletableFuture<?> verdict, long nanosLeft) {
    if (nanosLeft != NONE) {
      OwnTimeout alarm = new OwnTimeout(attempt, verdict);
      alarm.armAfter(nanosLeft);
      verdict.thenRun(alarm::disarm);
    }
  }

  @Override
  public void run() {
    if (!verdict.isDone()) {
      attempt.end(Outcome.IGNORED);
    }
  }
}
