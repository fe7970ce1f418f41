package io.seawall.call;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The same loop on the caller's thread. The method under test moves the clock as it "blocks". */
class BlockingCallTest {
  private final FakeWorld world = new FakeWorld(1);
  private final long start = world.now();
  private final List<Long> abortedAt = new ArrayList<>();

  private String call(Guard guard, Callable<String> method) throws Throwable {
    return new MethodCall(guard, method).run(Role.CALL, null);
  }

  private Callable<String> taking(long millis) {
    return () -> {
      // The watchdog counts from its first look.
      world.advance(0);
      world.run(millis);
      return "done";
    };
  }

  @Test
  void theTimeoutAbortsAtItsTimeAndWhatTheMethodThenGivesStands() throws Throwable {
    assertThat(call(world.guard("timeout: 1s"), taking(1400))).isEqualTo("done");
    assertThat(abortedAt).containsExactly(1000L);
  }

  @Test
  void theMethodHasATickToBeginHoweverLittleTimeIsLeft() throws Throwable {
    Callable<String> slowToBegin =
        () -> {
          world.advance(10);
          assertThat(abortedAt).isEmpty();
          world.advance(10);
          return "done";
        };
    call(world.guard("timeout: 1ms"), slowToBegin);

    assertThat(abortedAt).containsExactly(20L);
  }

  @Test
  void anInjectedDelayUsesUpPartOfTheTimeout() throws Exception {
    Guard guard = world.guard("timeout: 1s, fault: {probability: 100%, delay: 300ms}");
    FutureTask<String> task = waitingCall(guard, taking(1000));
    world.advance(300);

    assertThat(task.get()).isEqualTo("done");
    assertThat(abortedAt).containsExactly(1000L);
  }

  @Test
  void eachCallOnAThreadGetsItsOwnTimeThoughTheyShareAClock() throws Throwable {
    Guard guard = world.guard("timeout: 1s");
    call(guard, taking(999));
    call(guard, taking(999));
    call(guard, taking(1002));
    call(guard, taking(1000));
    call(guard, taking(1));
    world.run(5000);

    assertThat(abortedAt).containsExactly(2998L, 4000L);
  }

  @Test
  void aCallWithinAnotherLeavesTheOuterClockRunning() throws Throwable {
    Guard inner = world.guard("timeout: 300ms");
    call(
        world.guard("timeout: 1s"),
        () -> {
          orThrow(inner, taking(100));
          orThrow(inner, taking(400));
          return taking(1000).call();
        });

    assertThat(abortedAt).containsExactly(400L, 1000L);
  }

  @Test
  void anyExceptionReachesTheCallerAsItIsAndGivesThePermitBack() {
    Guard guard = world.guard("bulkhead: 1");
    for (Exception thrown : List.of(new CancellationException(), new ExecutionException(null))) {
      assertThatThrownBy(
              () ->
                  call(
                      guard,
                      () -> {
                        throw thrown;
                      }))
          .isSameAs(thrown);
    }
    assertThat(guard.permitsInUse()).isZero();
  }

  @Test
  void aRetryRunsOnTheCallersThreadAfterItsBackoff() throws Exception {
    Guard guard = world.guard("retry: {jitter: none}");
    List<String> sendings = new ArrayList<>();
    Callable<String> failsOnce =
        () -> {
          sendings.add(Thread.currentThread().getName() + " at " + (world.now() - start) / MS);
          if (sendings.size() == 1) {
            throw new IOException("reset");
          }
          return "done";
        };
    FutureTask<String> task = waitingCall(guard, failsOnce);
    world.run(99);
    assertThat(task).isNotDone();
    world.run(1);

    assertThat(task.get()).isEqualTo("done");
    assertThat(sendings).containsExactly("caller at 0", "caller at 100");
  }

  @Test
  void anInterruptTakesTheCallOutOfTheBulkheadsQueue() {
    Guard guard = world.guard("bulkhead: {max-concurrent: 1, max-wait: 1h}");
    Permit ahead = admitted(guard);
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> call(guard, taking(0))).isInstanceOf(InterruptedException.class);
    ahead.end(Outcome.SUCCESS);

    assertThat(guard.permitsInUse()).isZero();
  }

  @Test
  void observeModeCountsTheTimeoutAndAbortsNothing() throws Throwable {
    call(world.guard("mode: observe, timeout: 1s"), taking(1000));

    assertThat(abortedAt).isEmpty();
    assertThat(world.problems).singleElement().asString().startsWith("timeout");
  }

  /** Makes the call on another thread, and returns once that waits for its permit. */
  private FutureTask<String> waitingCall(Guard guard, Callable<String> method)
      throws InterruptedException {
    FutureTask<String> task = new FutureTask<>(() -> orThrow(guard, method));
    Thread caller = new Thread(task, "caller");
    caller.start();
    while (caller.isAlive() && caller.getState() != Thread.State.WAITING) {
      caller.join(1);
    }
    return task;
  }

  private String orThrow(Guard guard, Callable<String> method) {
    try {
      return call(guard, method);
    } catch (Throwable unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  private final class MethodCall extends Call<String> {
    private final Callable<String> method;

    MethodCall(Guard guard, Callable<String> method) {
      super(guard);
      this.method = method;
    }

    @Override
    protected Attempt<String> newAttempt(Permit granted) {
      return new BlockingAttempt<>(granted, ThreadContext.current()) {
        @Override
        protected String send() throws Exception {
          return method.call();
        }

        @Override
        protected void abort(boolean timedOut) {
          abortedAt.add((world.now() - start) / MS);
        }

        @Override
        protected Outcome judge() {
          return failure() == null ? Outcome.SUCCESS : Outcome.FAILURE;
        }

        @Override
        protected boolean mayRepeat() {
          return failure() instanceof IOException;
        }
      };
    }

    @Override
    protected Throwable exceptionFor(Problem problem) {
      return new IOException(problem.text());
    }

    @Override
    protected Throwable interruption(InterruptedException interrupt) {
      return interrupt;
    }
  }
}
