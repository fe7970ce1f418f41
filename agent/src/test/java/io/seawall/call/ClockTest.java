package io.seawall.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import org.junit.jupiter.api.Test;

/** Which time counts against an attempt. */
class ClockTest {
  private final FakeWorld world = new FakeWorld(1);

  private FakeCall.FakeAttempt sent(String sections) {
    return new FakeCall(world, world.guard(sections)).begin().last();
  }

  @Test
  void onlyTheWaitsCountAndTheyAddUp() {
    FakeCall.FakeAttempt attempt = sent("timeout: 1s");
    world.run(400);
    attempt.returned("headers");
    world.run(10_000);
    assertThat(attempt.read(599)).isTrue();
    world.run(10_000);

    assertThat(attempt.read(50)).isFalse();
    assertThat(attempt.abortedAt).isEqualTo(21_000);
  }

  @Test
  void theAttemptIsInTheBulkheadOnlyWhileTheApplicationWaits() {
    FakeCall.FakeAttempt attempt = sent("bulkhead: 1");
    Guard guard = attempt.permit.guard;
    assertThat(guard.permitsInUse()).isOne();
    attempt.returned("headers");
    assertThat(guard.permitsInUse()).isZero();
    attempt.beginWait();
    attempt.beginWait();
    attempt.endWait();
    assertThat(guard.permitsInUse()).isOne();
    attempt.endWait();
    assertThat(guard.permitsInUse()).isZero();
  }

  @Test
  void betweenTwoStepsItStaysInTheBulkheadForAMomentAndIsNotTimed() {
    FakeCall.FakeAttempt attempt = sent("timeout: 100ms, bulkhead: 1");
    attempt.endStep();
    world.advance(0);
    world.run(249);
    assertThat(attempt.permit.guard.permitsInUse()).isOne();
    world.run(1);

    assertThat(attempt.permit.guard.permitsInUse()).isZero();
    assertThat(attempt.hasTimedOut()).isFalse();
  }

  @Test
  void progressStartsTheIdleTimeoutAgainButNotTheAttempts() {
    FakeCall.FakeAttempt attempt = sent("timeout: {attempt: 1s, idle: 300ms}");
    for (int i = 0; i < 10; i++) {
      world.run(299);
      attempt.progress();
    }

    assertThat(attempt.abortedAt).isEqualTo(1000);
    assertThat(world.problems)
        .singleElement()
        .asString()
        .endsWith("attempt limit of 1s ran out (phase: answer)");
  }

  @Test
  void aStreamIsLeftOnlyItsIdleTimeout() {
    FakeCall.FakeAttempt attempt = sent("timeout: {attempt: 1s, idle: 2s}");
    attempt.streams();
    attempt.returned("headers");
    for (int i = 0; i < 3; i++) {
      assertThat(attempt.read(1999)).isTrue();
    }

    assertThat(attempt.read(5000)).isFalse();
    assertThat(attempt.abortedAt).isEqualTo(3 * 1999 + 2000);
  }
}
