package io.seawall.guard;

import static io.seawall.guard.FakeWorld.admitted;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Random histories of calls, beside a model that counts permits and tokens in the plainest way. */
class AccountingTest {
  private static final int PERMITS = 8;
  private static final int BURST = 5;
  private static final List<Outcome> OUTCOMES = List.of(Outcome.values());
  private static final Policy POLICY =
      FakeWorld.policy(
          "bulkhead: {max-concurrent: 8, max-wait: 30ms}, breaker: {open: 200ms},"
              + " retry: {budget: {burst: 5, refill: 25%}}");

  private static final class Call {
    Permit permit;
    CompletableFuture<Problem> verdict;
    boolean isRetry;
    boolean reading = true;

    boolean isRunning() {
      return verdict.isDone() && verdict.join() == null;
    }
  }

  private FakeWorld world;
  private Guard guard;
  private final List<Call> calls = new ArrayList<>();
  private double tokens;

  @Test
  void everyPermitSlotAndTokenComesBackExactlyOnce() {
    for (int seed = 0; seed < 200; seed++) {
      world = new FakeWorld(seed);
      guard = world.guard(POLICY);
      tokens = BURST;
      Random random = new Random(seed);
      for (int step = 0; step < 400; step++) {
        act(random);
        forgetRefused();
        long waiting = calls.stream().filter(call -> call.isRunning() && call.reading).count();
        assertThat(guard.bulkheadFor(Role.CALL).inUse()).as("seed %d", seed).isEqualTo(waiting);
      }
      new ArrayList<>(calls).forEach(call -> end(call, Outcome.IGNORED, false));
      assertAllIsBack("seed " + seed);
    }
  }

  private void act(Random random) {
    Call call = calls.isEmpty() ? null : calls.get(random.nextInt(calls.size()));
    int action = call == null ? 0 : random.nextInt(10);
    if (action < 4) {
      start(guard.begin(Role.CALL, null), false);
    } else if (action == 4) {
      world.advance(random.nextInt(60));
    } else if (!call.isRunning()) {
      end(call, Outcome.IGNORED, false);
    } else if (action == 5) {
      call.reading = random.nextBoolean();
      if (call.reading) {
        call.permit.resumeWaiting();
      } else {
        call.permit.stopWaiting();
      }
    } else {
      Outcome outcome = OUTCOMES.get(random.nextInt(OUTCOMES.size()));
      end(call, outcome, outcome == Outcome.FAILURE);
    }
  }

  private void start(Permit permit, boolean isRetry) {
    Call call = new Call();
    call.permit = permit;
    call.isRetry = isRetry;
    call.verdict = permit.acquire();
    calls.add(call);
  }

  private void end(Call call, Outcome outcome, boolean retry) {
    calls.remove(call);
    call.permit.end(outcome);
    // Whatever comes after the first end must change nothing.
    call.permit.end(Outcome.SUCCESS);
    call.permit.resumeWaiting();
    if (outcome == Outcome.SUCCESS || (outcome == Outcome.IGNORED && call.isRetry)) {
      tokens = Math.min(BURST, tokens + (call.isRetry ? 1 : 0.25));
    }
    if (retry) {
      boolean open = guard.breaker.state() == BreakerState.OPEN;
      Permit next = call.permit.retry(0, NONE);
      assertThat(next != null).isEqualTo(tokens >= 1 && !open && call.permit.hasAttemptsLeft());
      if (next != null) {
        tokens--;
        start(next, true);
      }
    }
  }

  private void forgetRefused() {
    for (Call call : new ArrayList<>(calls)) {
      if (call.verdict.isDone() && !call.isRunning()) {
        end(call, Outcome.IGNORED, false);
      }
    }
  }

  private void assertAllIsBack(String seed) {
    int left = 0;
    while (guard.retries.budget.tryTake()) {
      left++;
    }
    assertThat(left).as(seed).isEqualTo((int) tokens);
    if (guard.breaker.state() == BreakerState.OPEN) {
      world.advance(200);
    }
    // No time passes for a half-open breaker, so expiry cannot hide a lost slot.
    FakeWorld.calls(guard, 3, Outcome.SUCCESS);
    for (int i = 0; i < PERMITS; i++) {
      assertThat(admitted(guard)).as(seed).isNotNull();
    }
    assertThat(admitted(guard)).as(seed).isNull();
  }
}
