package io.seawall.monitor.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.Checkout;
import com.example.Vendor;
import io.seawall.call.BareWait;
import io.seawall.call.ThreadContext;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Requester;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.WaitingCalls;
import io.seawall.policy.destination.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who is named as a caller, and how many stacks that may cost. */
class CallersTest {
  private static final String CHECKOUT = Checkout.class.getName();

  private final FakeWorld world = new FakeWorld(1);
  private final Guard guard = world.guard("timeout: 1s, breaker: {force: open}");
  private final WaitingCallers callers = new WaitingCallers(world::now);
  private final Semaphore answers = new Semaphore(0);

  CallersTest() {
    world.environment.callers = new ProblemCallers(world::now);
  }

  @AfterEach
  void answerAll() {
    answers.release(10_000);
  }

  private Thread blockedInCheckout() {
    Semaphore begun = new Semaphore(0);
    Runnable call =
        () -> {
          BareWait wait = ThreadContext.current().bareWait();
          wait.begin(guard, WaitPhase.BODY);
          Vendor.await(begun, answers);
          wait.end();
        };
    Thread thread = new Thread(() -> Checkout.run(call));
    thread.start();
    begun.acquireUninterruptibly();
    return thread;
  }

  private List<WaitingCalls> listed() {
    return callers.list(world.environment.waiters.at(world.now())).groups();
  }

  private static Requester from(String site) {
    return new Requester() {
      @Override
      public Thread blockedThread() {
        return null;
      }

      @Override
      public String callSite() {
        return site;
      }
    };
  }

  private String callerOfATimeout(Requester requester) {
    return guard.timedOut(TimeoutKind.ATTEMPT, WaitPhase.POOL, requester).caller();
  }

  @Test
  void stacksAreReadOnlyForLongWaitsAtACappedRateAndOnce() {
    int burst = 2 * WaitingCallers.STACKS_PER_SECOND + 1;
    for (int i = 0; i < burst + 20; i++) {
      blockedInCheckout();
    }
    assertThat(listed()).extracting(group -> group.caller).containsExactly(Caller.UNKNOWN);

    world.run(1000);
    assertThat(listed())
        .extracting(group -> group.caller, group -> group.count)
        .containsExactly(tuple(CHECKOUT, (long) burst), tuple(Caller.UNKNOWN, 20L));
    world.run(200);
    assertThat(listed()).extracting(group -> group.caller).containsExactly(CHECKOUT);
  }

  @Test
  void theCallerComesAfterAllThatTheMessageSaysOfWhatHappened() {
    Checkout.run(
        () ->
            assertThat(guard.timedOut(TimeoutKind.ATTEMPT, WaitPhase.COMMIT).message("; sorry"))
                .isEqualTo(
                    "seawall: timeout: policy 'p' for host:80: the attempt limit of 1s ran out;"
                        + " sorry (phase: commit, caller: com.example.Checkout)"));
  }

  @Test
  void aStormOfRejectionsWalksFewStacksAndATimeoutStillHasItsCaller() {
    Checkout.run(
        () -> {
          for (int i = 0; i < 10_000; i++) {
            guard.begin(Role.CALL, null, Requester.THIS_THREAD).acquire().join();
          }
          assertThat(world.problems.stream().filter(text -> text.contains(CHECKOUT)))
              .hasSize(2 * ProblemCallers.REJECTIONS_PER_SECOND);
          assertThat(callerOfATimeout(Requester.THIS_THREAD)).isEqualTo(CHECKOUT);
        });
    assertThat(world.problems.get(9_999)).endsWith("(phase: queue)");
  }

  @Test
  void aTimerReadsFewStacksOfOtherThreads() {
    Thread blocked = blockedInCheckout();
    assertThat(Stream.generate(() -> callerOfATimeout(() -> blocked)).limit(1000))
        .filteredOn(CHECKOUT::equals)
        .hasSize(2 * ProblemCallers.OTHER_THREADS_PER_SECOND);
  }

  @Test
  void aThreadThatHasGoneOnMeanwhileNamesNobody() {
    List<Thread> seen = new ArrayList<>(List.of(blockedInCheckout()));
    assertThat(callerOfATimeout(() -> seen.isEmpty() ? null : seen.remove(0))).isNull();
  }

  @Test
  void anAsynchronousCallGoesByItsSiteAndNeverByTheThreadThatEndsIt() {
    Checkout.run(
        () -> {
          assertThat(callerOfATimeout(from("com.shop.Feed$1"))).isEqualTo("com.shop.Feed");
          assertThat(callerOfATimeout(from("retrofit2.OkHttpCall"))).isNull();
          assertThat(callerOfATimeout(from(null))).isNull();
        });
  }

  @Test
  void theCallersOfTheStartMakeRoomAndAMigrationToolCountsAsOne() {
    DestinationMeter meter =
        new DestinationMeter(
            "p", "enforce", Destination.http("host", 80), new CallerFinder(world::now));
    for (int i = 0; i < 90; i++) {
      String site = i < 30 ? "com.shop.Start" + i : i < 60 ? "liquibase.Step" + i : "com.shop.Feed";
      meter.called(Role.CALL, world.now(), from(site));
      world.run(100);
    }
    assertThat(meter.traffic().callers).hasSize(20).doesNotContainKey(Caller.UNKNOWN);
    assertThat(meter.traffic().caller("com.shop.Feed").samples).isEqualTo(30);
    assertThat(meter.traffic().caller("liquibase.*").samples).isEqualTo(30);
  }
}
