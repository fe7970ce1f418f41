package io.seawall.guard.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Environment;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.GuardListener;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.destination.Destination;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
  private final Routes routes =
      new Routes(
          new Rules(
              FakeWorld.policies(
                  """
              policies:
                - {name: watch, match: {path: /watch/**}, mode: off}
                - {name: billing, match: {class: io.seawall.guard.route.RoutesTest$Billing}, timeout: 1s}
                - {name: rest, match: {host: "*.internal"}, breaker: on, bulkhead: 5}
              """),
              List.of(),
              null,
              null),
          new FakeWorld(1).environment);

  private static final class Billing {
    static Guard through(Supplier<Guard> library) {
      return library.get();
    }
  }

  private Guard guard(String host, String path) {
    return routes.to(Destination.http(host, 80)).guard("GET", path, null);
  }

  @Test
  void theFirstMatchWinsAndOneThatIsOffEndsTheMatching() {
    assertThat(guard("a.internal", "/api").policy.name).isEqualTo("rest");
    assertThat(guard("a.internal", "/watch/pods")).isNull();
    assertThat(guard("elsewhere", "/api")).isNull();
  }

  @Test
  void aClassMatchesAnywhereOnTheStack() {
    assertThat(Billing.through(() -> guard("a.internal", "/")).policy.name).isEqualTo("billing");
  }

  @Test
  void eachDestinationHasAGuardOfItsOwn() {
    assertThat(guard("a.internal", "/1"))
        .isSameAs(guard("A.Internal", "/2"))
        .isNotSameAs(guard("b.internal", "/1"));
  }

  @Test
  @Tag("slow")
  void aMillionHostsLeaveABoundedTableThatKeepsOpenBreakersAndHeldPermits() {
    Guard sick = guard("sick.internal", "/");
    FakeWorld.calls(sick, 10, Outcome.FAILURE);
    Guard busy = guard("busy.internal", "/");
    assertThat(FakeWorld.admitted(busy)).isNotNull();
    Route kept = routes.to(Destination.http("idle.internal", 80));

    for (int i = 0; i < 1_000_000; i++) {
      guard(i + ".internal", "/");
    }

    assertThat(routes.size()).isLessThanOrEqualTo(Routes.MOST_ROUTES);
    assertThat(guard("sick.internal", "/")).isSameAs(sick);
    assertThat(guard("busy.internal", "/")).isSameAs(busy);
    assertThat(kept.evicted).isTrue();
    assertThat(kept.guard("GET", "/", null)).isSameAs(guard("idle.internal", "/"));
  }

  /** Each look at an open breaker reads the clock, and so does each call. */
  @ParameterizedTest
  @ValueSource(strings = {"on", "{open: 1h}"})
  void aFullTableOfFailingHostsAddsAFewStepsToANewOneAndKeepsThoseInUse(String breaker) {
    long[] readings = {0};
    Watchdog counting = new Watchdog(() -> readings[0]++, Runnable::run);
    GuardListener mute =
        new GuardListener() {
          @Override
          public void breakerChanged(Guard guard, BreakerState state, String reason) {}

          @Override
          public void problem(Guard guard, Problem problem, @Nullable Trace trace) {}
        };
    String policy = "policies: [{name: all, bulkhead: 5, breaker: " + breaker + "}]";
    Routes failing =
        new Routes(
            new Rules(FakeWorld.policies(policy), List.of(), null, null),
            new Environment(counting, Runnable::run, () -> 0, () -> 0, () -> 0, mute));
    Function<String, Guard> guardOf =
        host -> failing.to(Destination.http(host, 80)).guard("GET", "/", null);
    IntUnaryOperator readingsForAThousand =
        first -> {
          long before = readings[0];
          for (int i = first; i < first + 1000; i++) {
            FakeWorld.calls(guardOf.apply("h" + i), 10, Outcome.FAILURE);
            FakeWorld.calls(guardOf.apply("popular"), 1, Outcome.SUCCESS);
          }
          return (int) (readings[0] - before);
        };
    Guard popular = guardOf.apply("popular");
    Guard busy = guardOf.apply("busy");
    assertThat(FakeWorld.admitted(busy)).isNotNull();

    int[] costs =
        IntStream.range(0, 13).map(i -> readingsForAThousand.applyAsInt(1000 * i)).toArray();

    assertThat(guardOf.apply("h12999").breakerState()).isEqualTo(BreakerState.OPEN);
    assertThat(costs[12]).isLessThanOrEqualTo(costs[0] + 1000 * Routes.LOOKS_PER_EVICTION);
    assertThat(failing.size()).isLessThanOrEqualTo(Routes.MOST_ROUTES);
    assertThat(guardOf.apply("popular")).isSameAs(popular);
    assertThat(guardOf.apply("busy")).isSameAs(busy);
  }
}
