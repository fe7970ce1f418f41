package io.seawall.call;

import static io.seawall.guard.FakeWorld.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.Checkout;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiters;
import io.seawall.monitor.measure.ProblemCallers;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which calls are listed as waiting, and for how long. */
class WaitingTest {
  private final FakeWorld world = new FakeWorld(1);
  private final Waiters waiters = world.environment.waiters;

  private FakeCall call(Guard guard) {
    return new FakeCall(world, guard).begin();
  }

  private List<String> waiting() {
    return waiters.at(world.now()).stream()
        .map(
            wait ->
                wait.phase.word
                    + " "
                    + wait.waitedNanos / MS
                    + (wait.thread == null ? "" : " blocks"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timeout: 1m",
        "bulkhead: 5",
        "mode: observe, timeout: 1s, bulkhead: {max-concurrent: 1, max-wait: 1m}"
      })
  void callsAreListedOldestFirstUntilTheyEnd(String sections) {
    Guard guard = world.guard(sections);
    FakeCall first = call(guard);
    world.run(2000);
    FakeCall second = call(guard);
    world.run(500);
    assertThat(waiting()).containsExactly("answer 2500", "answer 500");

    first.last().answer("ok");
    assertThat(waiting()).containsExactly("answer 500");
    second.last().fail("reset");
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void aCallKeepsItsAgeThroughTheQueueAndItsRetries() {
    Guard guard =
        world.guard(
            "bulkhead: {max-concurrent: 1, max-wait: 1m}, retry: {backoff: 1s, jitter: none}");
    FakeCall ahead = call(guard);
    world.run(100);
    FakeCall call = call(guard);
    world.run(300);
    assertThat(waiting()).containsExactly("answer 400", "queue 300");

    ahead.last().answer("ok");
    assertThat(waiting()).containsExactly("answer 300");
    call.last().fail("reset");
    world.run(500);
    assertThat(waiting()).containsExactly("queue 800");
    world.run(700);
    assertThat(waiting()).containsExactly("answer 1500");
    call.last().answer("ok");
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void timeoutsRejectionsAndCancelsLeaveNothingBehind() {
    Guard guard = world.guard("timeout: 1s, bulkhead: {max-concurrent: 1, max-wait: 300ms}");
    FakeCall timedOut = call(guard);
    FakeCall rejected = call(guard);
    call(guard).cancel();
    world.run(2000);

    assertThat(timedOut.answers.get(0)).endsWith("ran out (phase: answer)");
    assertThat(rejected.answers.get(0)).endsWith("in use, also after 300ms (phase: queue)");
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void callsToAQuietDestinationAreNamedAsTheyBeginAtACappedRate() {
    world.environment.callers = new ProblemCallers(world::now);
    Guard guard = world.guard("timeout: 1s");
    call(guard).last().answer("ok");
    List<FakeCall> calls = new ArrayList<>();
    Checkout.run(() -> calls.add(call(guard)));
    assertThat(calls.get(0).callSite()).as("just after an answer").isNull();

    world.run(200);
    for (int i = 0; i < 1000; i++) {
      Checkout.run(() -> calls.add(call(guard)));
    }
    world.run(2000);
    assertThat(calls)
        .filteredOn(call -> call.answers.get(0).endsWith("caller: com.example.Checkout)"))
        .hasSize(200);
  }

  @Test
  void anInjectedDelayStandsForTheAnswer() {
    call(world.guard("fault: {probability: 100%, delay: 5s}"));
    world.run(1000);
    assertThat(waiting()).containsExactly("answer 1000");
  }

  @Test
  void aBodyIsListedOnlyWhileItIsReadAndTheTimeBetweenReadsIsLeftOut() {
    FakeCall call = call(world.guard("timeout: 1m"));
    world.run(200);
    call.last().returned("headers");
    world.run(10_000);
    assertThat(waiting()).isEmpty();

    call.last().beginWait();
    world.run(300);
    assertThat(waiting()).containsExactly("answer 500 blocks");
    call.last().endWait();
    assertThat(waiting()).isEmpty();
    call.last().end(null);
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void aSilentStreamIsNotListed() {
    FakeCall call = call(world.guard("timeout: 1s"));
    call.last().streams();
    call.last().returned("headers");
    call.last().beginWait();
    world.run(10_000);
    assertThat(waiting()).isEmpty();
  }

  @Test
  void aCallThatEveryoneHasAbandonedIsNotKeptInMemory() throws InterruptedException {
    List<FakeCall> held = new ArrayList<>(List.of(call(world.guard("retry: on"))));
    assertThat(waiting()).hasSameSizeAs(held);
    held.clear();
    for (int i = 0; i < 100 && !waiters.entries().isEmpty(); i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void aContextThatOutlivesItsThreadDoesNotKeepIt() throws InterruptedException {
    List<BareWait> kept = new ArrayList<>();
    Thread thread = new Thread(() -> kept.add(ThreadContext.current().bareWait()));
    thread.start();
    thread.join();
    WeakReference<Thread> ended = new WeakReference<>(thread);
    thread = null;
    for (int i = 0; i < 100 && ended.get() != null; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(ended.get()).isNull();
    assertThat(kept).hasSize(1);
  }

  @Test
  void everyOneOfManyCallsFromOneThreadIsListed() {
    Guard guard = world.guard("retry: on");
    List<FakeCall> calls = Stream.generate(() -> call(guard)).limit(50_000).toList();
    assertThat(waiting()).hasSize(50_000);
    calls.forEach(call -> call.last().answer("ok"));
    assertThat(waiters.entries()).isEmpty();
  }

  @Test
  void aThreadIsListedOnceWithItsInnermostWait() {
    Guard guard = world.guard("timeout: 1m");
    BareWait outer = new BareWait();
    BareWait inner = new BareWait();
    outer.begin(guard, WaitPhase.ANSWER);
    world.run(1000);
    inner.begin(guard, WaitPhase.BODY);
    world.run(1000);
    assertThat(waiting()).containsExactly("body 900 blocks");

    inner.end();
    assertThat(waiting()).containsExactly("answer 1900 blocks");
    outer.end();
    assertThat(waiting()).isEmpty();
  }
}
