package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.guard.FakeWorld.calls;
import static io.seawall.guard.Outcome.FAILURE;
import static io.seawall.guard.Outcome.SUCCESS;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RetryTest {
  private final FakeWorld world = new FakeWorld(1);

  private static Permit retryOf(Permit permit, long retryAfterMillis) {
    permit.end(FAILURE);
    return permit.retry(retryAfterMillis * MS, NONE);
  }

  private long millisUntilAdmitted(Permit permit) {
    CompletableFuture<Problem> verdict = permit.acquire();
    long millis = 0;
    for (world.advance(0); !verdict.isDone(); millis++) {
      world.advance(1);
    }
    assertThat(verdict.join()).isNull();
    return millis;
  }

  @Test
  void pausesGrowUpToTheCapAndAttemptsRunOut() {
    Guard guard = world.guard("retry: {attempts: 5, jitter: none, max-backoff: 500ms}");
    List<Long> pauses = new ArrayList<>();
    for (Permit next = retryOf(admitted(guard), 0); next != null; next = retryOf(next, 0)) {
      pauses.add(millisUntilAdmitted(next));
    }
    assertThat(pauses).containsExactly(100L, 200L, 400L, 500L);
  }

  @Test
  void jitterSpreadsPausesOverTheWholeRange() {
    Guard guard = world.guard("retry: {budget: off}");
    LongSummaryStatistics pauses = new LongSummaryStatistics();
    for (int i = 0; i < 500; i++) {
      pauses.accept(millisUntilAdmitted(retryOf(admitted(guard), 0)));
    }
    assertThat(pauses.getMin()).isLessThan(5);
    assertThat(pauses.getMax()).isBetween(95L, 100L);
    assertThat(pauses.getAverage()).isBetween(45.0, 56.0);
  }

  @Test
  void retryAfterIsNeverUndercut() {
    Guard guard = world.guard("retry: on, timeout: {total: 4s}");
    assertThat(millisUntilAdmitted(retryOf(admitted(guard), 2000))).isEqualTo(2000);
    assertThat(retryOf(admitted(guard), 4000)).as("past the total").isNull();
    assertThat(retryOf(admitted(world.guard("retry: on")), 5001)).as("past the cap").isNull();
  }

  @Test
  void theTotalShortensTheLastAttempt() {
    Guard guard = world.guard("retry: {jitter: none}, timeout: {attempt: 1s, total: 1500ms}");
    Permit first = admitted(guard);
    assertThat(first.timeoutKind()).isEqualTo(TimeoutKind.ATTEMPT);
    world.advance(1000);
    Permit second = retryOf(first, 0);
    millisUntilAdmitted(second);
    assertThat(second.allowanceNanos()).isEqualTo(400 * MS);
    assertThat(second.timeoutKind()).isEqualTo(TimeoutKind.TOTAL);
  }

  @Test
  void anOpenBreakerEndsRetries() {
    Guard guard = world.guard("retry: on, breaker: {consecutive-failures: 2, open: 3s}");
    Permit pausing = retryOf(admitted(guard), 50);
    CompletableFuture<Problem> verdict = pausing.acquire();
    assertThat(retryOf(admitted(guard), 0)).isNull();
    world.advance(100);
    assertThat(verdict.join().reason).isEqualTo(Problem.Reason.BREAKER);
  }

  @Test
  void theBudgetStopsRetriesUntilTenFirstTriesHaveSucceeded() {
    Guard guard = world.guard("retry: {budget: {burst: 2}}");
    retryOf(admitted(guard), 0).end(FAILURE);
    retryOf(admitted(guard), 0).end(FAILURE);
    calls(guard, 9, SUCCESS);
    assertThat(retryOf(admitted(guard), 0)).isNull();
    calls(guard, 1, SUCCESS);
    assertThat(retryOf(admitted(guard), 0)).isNotNull();
  }

  @Test
  void aRetryThatSucceedsReturnsItsTokenAndOneThatIsThrottledDoesNot() {
    Guard guard = world.guard("retry: {budget: {burst: 1}}");
    for (int status : new int[] {200, 404, 429}) {
      Permit retry = retryOf(admitted(guard), 0);
      FakeWorld.answer(retry, status);
      retry.end(SUCCESS);
    }
    assertThat(retryOf(admitted(guard), 0)).isNull();
  }
}
