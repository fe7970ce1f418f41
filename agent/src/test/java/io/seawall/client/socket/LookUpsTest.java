package io.seawall.client.socket;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Requester;
import io.seawall.instrument.hook.Action;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LookUpsTest implements Dialer.Owner {
  private final FakeWorld world = new FakeWorld(1);
  private final LookUps lookUps = new LookUps(1);
  private final CompletableFuture<String> answer = new CompletableFuture<>();
  private final AtomicInteger asked = new AtomicInteger();
  private final Action blocked =
      () -> {
        asked.incrementAndGet();
        return answer.join();
      };

  @AfterEach
  void freeTheThread() {
    answer.complete("late");
  }

  @Test
  void callersOfOneNameShareAThreadAndEachAttemptWaitsOnce() {
    Dialer first = dialer("{connect: 1ms}");
    for (Dialer dialer : new Dialer[] {first, first, dialer("{connect: 1ms}")}) {
      assertThatThrownBy(() -> lookUps.run("name", blocked, dialer))
          .isInstanceOf(UnknownHostException.class)
          .hasMessageEndingWith("the connect limit of 1ms ran out (phase: look-up)");
    }

    assertThat(world.problems).hasSize(2);
    assertThat(asked.get()).isLessThanOrEqualTo(1);
  }

  @Test
  void withNoThreadLeftAnotherNameDoesNotQueue() throws Exception {
    assertThatThrownBy(() -> lookUps.run("name", blocked, dialer("{connect: 1ms}")))
        .isInstanceOf(UnknownHostException.class);

    assertThat(lookUps.run("other", () -> "found", dialer("{connect: 1m}"))).isNull();
  }

  @Test
  void withNoTimeoutTheCallerLooksItUpItself() throws Exception {
    assertThat(lookUps.run("name", () -> "found", dialer("off"))).isNull();
  }

  @Test
  void theEndOfTheAttemptFreesTheCaller() {
    Dialer dialer = dialer("{connect: 1m}");
    Action stopping =
        () -> {
          dialer.stop();
          return answer.join();
        };

    assertThatThrownBy(() -> lookUps.run("name", stopping, dialer))
        .isInstanceOf(UnknownHostException.class);
    assertThat(world.problems).isEmpty();
  }

  @Test
  void aPauseLongerThanTheLimitFailsNoLookUp() throws Exception {
    CompletableFuture<String> paused =
        new CompletableFuture<String>() {
          @Override
          public String get(long time, TimeUnit unit)
              throws InterruptedException, TimeoutException {
            if (asked.incrementAndGet() > 1) {
              return "found";
            }
            Thread.sleep(200);
            throw new TimeoutException();
          }
        };

    assertThat(LookUps.await(paused, TimeUnit.MILLISECONDS.toNanos(150))).isEqualTo("found");
  }

  @Test
  void anInterruptIsKeptAndFailsNothing() throws Exception {
    Dialer dialer = dialer("{connect: 1m}");
    Thread.currentThread().interrupt();
    Object found = lookUps.run("name", () -> "found", dialer);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(found).isEqualTo("found");
  }

  @Override
  public Requester requester() {
    return Requester.THIS_THREAD;
  }

  @Override
  public long nanosToTimeout() {
    return NONE;
  }

  @Override
  public Habit habit() {
    return Habit.MOVES_ON;
  }

  private Dialer dialer(String timeout) {
    return Dialer.under(world.guard("timeout: " + timeout), this);
  }
}
