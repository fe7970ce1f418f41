package io.seawall.call;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Deadline;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The engine's loop, at exact times. */
class CallTest {
  private final FakeWorld world = new FakeWorld(1);

  private FakeCall call(Guard guard) {
    return new FakeCall(world, guard);
  }

  private FakeCall call(String sections) {
    return call(world.guard(sections));
  }

  @Test
  void aTimeoutAbortsAndAnswersAtItsTimeAndALateResultIsDiscarded() {
    FakeCall call = call("timeout: 1s, bulkhead: 1").begin();
    world.run(5000);
    call.last().answer("late");

    assertThat(call.last().abortedAt).isEqualTo(1000);
    assertThat(call.answeredAt).isEqualTo(1000);
    assertThat(call.answers)
        .singleElement()
        .asString()
        .endsWith("attempt limit of 1s ran out (phase: answer)");
    assertThat(call.discarded).containsExactly("late");
    assertThat(call.guard.permitsInUse()).isZero();
    assertThat(world.problems).hasSize(1);
  }

  @Test
  void anAbortThatRunsOutOfMemoryIsRepeatedAndTheCallerIsAnsweredOnce() {
    FakeCall call = call("timeout: 1s").begin();
    call.abortsWithoutMemory = 1;
    world.run(5000);

    assertThat(call.last().abortedAt).isEqualTo(1100);
    assertThat(call.answers)
        .singleElement()
        .asString()
        .endsWith("attempt limit of 1s ran out (phase: answer)");
  }

  @Test
  void aCallWhoseOutcomeIsLostForLackOfMemoryFails() {
    FakeCall call = call("timeout: 1s, bulkhead: 1").begin();
    call.decidesWithoutMemory = true;
    world.run(5000);

    assertThat(call.answers).containsExactly("full");
    assertThat(call.guard.permitsInUse()).isZero();
  }

  @Test
  void aResultInTheLastMillisecondIsKept() {
    FakeCall call = call("timeout: 1s").begin();
    world.run(999);
    call.last().answer("ok");
    world.run(5000);

    assertThat(call.answers).containsExactly("ok");
    assertThat(call.last().abortedAt).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          attempt: 1s, total: 1h     | 9000 | 0 1100 2300 | 3300 | attempt limit of 1s ran out
          attempt: 1s, total: 1500ms | 9000 | 0 1100      | 1500 | total limit of 1500ms ran out
          attempt: 1s, total: 1100ms | 9000 | 0           | 1000 | attempt limit of 1s ran out
          attempt: 1s, total: 1h     | 1700 | 0 1100      | 1700 | incoming request ran out
          idle: 300ms                | 9000 | 0 400 900   | 1200 | idle limit of 300ms ran out
          """)
  void attemptsFollowEachOtherAfterTheirBackoffUntilALimitEndsTheCall(
      String timeout, long deadline, String sentAt, long answeredAt, String message) {
    FakeCall call = call("retry: {jitter: none}, timeout: {" + timeout + "}");
    call.begin(new Deadline(world.now(), deadline * MS, deadline * MS));
    world.run(9000);

    assertThat(call.sentAt()).map(String::valueOf).containsExactly(sentAt.split(" ", -1));
    assertThat(call.answeredAt).isEqualTo(answeredAt);
    assertThat(call.answers).singleElement().asString().endsWith(message + " (phase: answer)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeout: 3s         | answered  | 500  | 3000 | attempt limit of 3s ran out
          timeout: {idle: 2s} | answered  | 500  | 2000 | idle limit of 2s ran out
          bulkhead: 1         | answered  | 500  | 8000 | ok
          timeout: 3s         | abandoned | 500  | 1000 | incoming request ran out
          timeout: 3s         | answered  | 1000 | 1000 | incoming request ran out
          """)
  void anAnswerInTimeLiftsTheDeadlineFromACallInFlight(
      String sections, String ending, long endsAt, long answeredAt, String message) {
    Deadline own = new Deadline(world.now(), 1000 * MS, 1000 * MS);
    List<FakeCall> calls =
        List.of(call(sections).begin(own), call(sections).begin(own.handedOff()));
    world.run(endsAt);
    if (ending.equals("answered")) {
      own.answered(world.now());
    } else {
      own.abandoned();
    }
    world.run(8000 - endsAt);

    for (FakeCall call : calls) {
      call.last().answer("ok");
      assertThat(call.answeredAt).isEqualTo(answeredAt);
      assertThat(call.answers)
          .singleElement()
          .asString()
          .endsWith(message.equals("ok") ? message : message + " (phase: answer)");
    }
  }

  @Test
  void anAttemptThatEndsBetweenTwoStepsLeavesNoAlarm() {
    FakeCall call = call("timeout: 1s, bulkhead: 1").begin();
    call.last().endStep();
    call.last().answer("ok");
    world.run(20);

    assertThat(call.guard.watchdog.scan()).isFalse();
  }

  @Test
  void aServerIsNotToldOfADeadlineThatWasHandedOff() {
    Deadline own = new Deadline(world.now(), 1000 * MS, 1000 * MS);

    assertThat(call("timeout: 3s").begin(own).last().nanosLeft()).isEqualTo(1000 * MS);
    assertThat(call("timeout: 3s").begin(own.handedOff()).last().nanosLeft()).isEqualTo(3000 * MS);
  }

  @ParameterizedTest
  @CsvSource({"0, 100, CLOSED", "600, 100, CLOSED", "0, 700, OPEN", "600, 350, OPEN"})
  void aBodyThatStillFlowsAtItsTimeoutIsNoFailureOfTheHost(
      long headers, long lastRead, BreakerState state) {
    FakeCall call = call("timeout: 1s, breaker: {consecutive-failures: 1, open: 1m}").begin();
    call.last().progress();
    world.run(headers);
    call.last().nextStage();
    call.last().returned("headers");
    for (long spent = headers; spent < 1000 - lastRead; spent += 50) {
      assertThat(call.last().read(50)).isTrue();
    }
    assertThat(call.last().read(lastRead + 1)).isFalse();

    assertThat(call.guard.breakerState()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({"true, none, 3500", "true, 2s, 2000", "false, none, 1000"})
  void aClientsQueueIsNotIdleWhileTheCallsAheadAreAnswered(
      boolean queued, String attempt, long abortedAt) {
    Guard guard = world.guard("timeout: {idle: 1s, attempt: " + attempt + "}");
    FakeCall last = call(guard).begin();
    last.last().queued = queued;
    for (int ahead = 0; ahead < 5; ahead++) {
      Permit permit = admitted(guard);
      world.run(500);
      FakeWorld.answer(permit, 200);
      permit.end(Outcome.SUCCESS);
    }
    world.run(5000);

    assertThat(last.last().abortedAt).isBetween(abortedAt, abortedAt + 2);
  }

  @Test
  void aCallThatIsNotSafeToRepeatIsSentOnce() {
    FakeCall call = call("retry: on");
    call.idempotent = false;
    call.begin().last().fail("reset");
    world.run(5000);

    assertThat(call.sentAt()).containsExactly(0L);
    assertThat(call.answers).containsExactly("reset");
  }

  @Test
  void aDeclinedAnswerIsHeldUntilItsRetryIsAdmitted() {
    FakeCall call = call("retry: {jitter: none}").begin();
    call.last().decline("busy", 700);
    world.run(699);
    assertThat(call.discarded).isEmpty();
    assertThat(call.isHeld()).isTrue();
    world.run(1);
    call.last().answer("ok");

    assertThat(call.sentAt()).containsExactly(0L, 700L);
    assertThat(call.discarded).containsExactly("busy");
    assertThat(call.answers).containsExactly("ok");
  }

  @Test
  void aRejectedRetryLeavesTheLastRealAnswer() {
    FakeCall call = call("retry: {jitter: none}, bulkhead: 1").begin();
    call.last().decline("busy", 0);
    assertThat(admitted(call.guard)).isNotNull();
    world.run(1000);

    assertThat(call.answers).containsExactly("busy");
    assertThat(call.answeredAt).isEqualTo(100);
    assertThat(call.discarded).isEmpty();
  }

  @Test
  void aWaitForTheBulkheadCountsAgainstTheTotalButNotTheAttempt() {
    Guard guard =
        world.guard(
            "timeout: {attempt: 1s, total: 2s}, bulkhead: {max-concurrent: 1, max-wait: 5s}");
    Permit ahead = admitted(guard);
    List<FakeCall> calls = List.of(call(guard).begin(), call(guard).begin(), call(guard).begin());
    world.run(300);
    ahead.end(Outcome.SUCCESS);
    world.run(5000);

    assertThat(calls.get(0).sentAt()).containsExactly(300L);
    assertThat(calls.get(1).sentAt()).containsExactly(1300L);
    assertThat(calls).map(call -> call.answeredAt).containsExactly(1300L, 2000L, 2000L);
  }

  @Test
  void theCallersOwnTimeoutEndsAWaitForAPermit() {
    FakeCall call = call("bulkhead: {max-concurrent: 1, max-wait: 5s}");
    Permit ahead = admitted(call.guard);
    call.callersTimeoutMillis = 400;
    call.begin();
    world.advance(0);
    world.run(1000);
    ahead.end(Outcome.SUCCESS);

    assertThat(call.answeredAt).isEqualTo(400);
    assertThat(call.attempts).isEmpty();
    assertThat(call.guard.permitsInUse()).isZero();
  }

  @Test
  void aCancelInTheBackoffSendsNothingMoreAndReturnsTheToken() {
    Guard guard = world.guard("retry: {jitter: none, budget: {burst: 1}}");
    FakeCall call = call(guard).begin();
    call.last().decline("busy", 0);
    world.run(50);
    call.cancel();
    FakeCall next = call(guard).begin();
    next.last().fail("reset");
    world.run(1000);

    assertThat(call.sentAt()).containsExactly(0L);
    assertThat(call.answers).containsExactly("cancelled by the application");
    assertThat(call.discarded).containsExactly("busy");
    assertThat(next.sentAt()).containsExactly(0L, 100L);
  }

  @ParameterizedTest
  @CsvSource({"enforce, 30", "observe, -1"})
  void aCancelAbortsTheAttemptInFlightUnlessItIsOnlyObserved(String mode, long abortedAt) {
    FakeCall call = call("retry: on, mode: " + mode).begin();
    world.run(30);
    call.cancel();
    call.last().fail("closed");
    world.run(1000);

    assertThat(call.attempts).singleElement().matches(only -> only.abortedAt == abortedAt);
    assertThat(call.answers).containsExactly("closed");
  }

  @ParameterizedTest
  @CsvSource({
    "'error: io',               true,  300,  an injected error",
    "'error: io',               false, 0,    an injected error",
    "'error: io, delay: 200ms', true,  900,  an injected error",
    "'delay: 1h',               false, 1000, attempt limit of 1s ran out (phase: answer)"
  })
  void anInjectedFaultNeverReachesTheClient(
      String fault, boolean idempotent, long answeredAt, String message) {
    FakeCall call =
        call("timeout: 1s, retry: {jitter: none}, fault: {probability: 100%, " + fault + "}");
    call.idempotent = idempotent;
    call.begin();
    world.run(5000);

    assertThat(call.attempts).isEmpty();
    assertThat(call.answeredAt).isEqualTo(answeredAt);
    assertThat(call.answers).singleElement().asString().endsWith(message);
  }

  @Test
  void anInjectedDelayUsesUpPartOfTheTimeout() {
    FakeCall call = call("timeout: 1s, fault: {probability: 100%, delay: 300ms}").begin();
    world.run(5000);

    assertThat(call.sentAt()).containsExactly(300L);
    assertThat(call.answeredAt).isEqualTo(1000);
  }

  @Test
  void anOpenBreakerRejectsACallWithACacheOnlyWhenItReachesForTheNetwork() {
    FakeCall call = call("breaker: {force: open}");
    call.hasCache = true;
    call.begin();

    assertThat(call.sentAt()).containsExactly(0L);
    assertThat(world.problems).isEmpty();
    assertThatThrownBy(() -> call.last().requireAdmission(true)).hasMessageStartingWith("breaker");
  }

  @Test
  void aFaultOfTheAdaptersInARetryStillAnswersAndGivesThePermitBack() {
    FakeCall call =
        new FakeCall(world, world.guard("retry: on, bulkhead: 1")) {
          @Override
          protected Attempt<String> newAttempt(Permit granted) {
            if (granted.isRetry()) {
              throw new IllegalStateException("a bug");
            }
            return super.newAttempt(granted);
          }
        };
    call.begin().last().fail("reset");
    world.run(1000);

    assertThat(call.answers).containsExactly("a bug");
    assertThat(call.guard.permitsInUse()).isZero();
  }

  @Test
  void whateverHappensEachCallIsAnsweredOnceAndNoResultOrPermitIsLost() {
    Policy policy =
        FakeWorld.policy(
            "timeout: {attempt: 200ms, total: 600ms}, retry: {backoff: 20ms}, breaker: {open: 100ms},"
                + " bulkhead: {max-concurrent: 3, max-wait: 150ms},"
                + " fault: {probability: 10%, delay: 30ms, error: io}");
    for (int seed = 0; seed < 100; seed++) {
      FakeWorld seeded = new FakeWorld(seed);
      Guard guard = seeded.guard(policy);
      Random random = new Random(seed);
      List<FakeCall> calls = new ArrayList<>();
      List<String> results = new ArrayList<>();
      for (int step = 0; step < 300; step++) {
        if (step % 6 == 0) {
          calls.add(new FakeCall(seeded, guard).begin());
        }
        disturb(calls.get(Math.max(0, calls.size() - 1 - random.nextInt(6))), random, results);
        seeded.run(random.nextInt(25));
      }
      seeded.run(1000);

      List<String> accountedFor = new ArrayList<>();
      for (FakeCall call : calls) {
        assertThat(call.answers).as("seed %d", seed).hasSize(1);
        // An alarm that is armed during one look of the watchdog rings at the next.
        assertThat(call.answeredAt).as("seed %d", seed).isLessThanOrEqualTo(600 + 1);
        assertThat(call.attempts).as("seed %d", seed).hasSizeLessThanOrEqualTo(3);
        accountedFor.addAll(call.discarded);
        call.answers.stream().filter(answer -> answer.startsWith("#")).forEach(accountedFor::add);
      }
      assertThat(accountedFor).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(results);
      assertThat(guard.permitsInUse()).as("seed %d", seed).isZero();
    }
  }

  /** Any attempt may report anything at any time, also one that has already timed out. */
  private static void disturb(FakeCall call, Random random, List<String> results) {
    int action = random.nextInt(12);
    if (action == 0) {
      call.cancel();
    }
    if (action == 0 || action > 5 || call.attempts.isEmpty()) {
      return;
    }
    FakeCall.FakeAttempt attempt = call.attempts.get(random.nextInt(call.attempts.size()));
    String result = "#" + results.size();
    if (action <= 2) {
      attempt.fail("reset");
      return;
    }
    results.add(result);
    if (action == 3) {
      attempt.decline(result, random.nextInt(80));
    } else {
      attempt.answer(result);
    }
  }
}
