package io.seawall.guard.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.policy.destination.Destination;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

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
}
