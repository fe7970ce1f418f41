package io.seawall.guard.route;

import static io.seawall.guard.FakeWorld.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.policy.destination.Destination;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReloadTest {
  private final Routes routes =
      new Routes(rules("{name: p, bulkhead: 3}"), new FakeWorld(1).environment);

  /** Kept, as a connection keeps its route. */
  private final Route route = routes.to(Destination.http("host", 80));

  private static Rules rules(String policies) {
    return new Rules(FakeWorld.policies("policies: [" + policies + "]"), List.of(), null, null);
  }

  private Guard guard() {
    return route.guard("GET", "/", null);
  }

  @Test
  void anUnchangedPolicyKeepsItsGuardHoweverItIsSpelt() {
    Guard before = guard();
    routes.apply(rules("{name: q, match: {path: /q}}, {Bulkhead: {maxConcurrent: 3}, name: p}"));
    assertThat(guard()).isSameAs(before);
  }

  @Test
  void heldPermitsCountAgainstAChangedLimit() {
    Permit first = admitted(guard());
    Permit second = admitted(guard());
    routes.apply(rules("{name: p, bulkhead: 9}"));
    assertThat(routes.guards()).isEmpty();
    routes.apply(rules("{name: p, bulkhead: 1}"));
    first.end(Outcome.SUCCESS);
    assertThat(admitted(guard())).isNull();
    second.end(Outcome.SUCCESS);
    assertThat(admitted(guard())).isNotNull();
    assertThat(admitted(guard())).isNull();
  }

  @Test
  void aRemovedPolicyNoLongerApplies() {
    assertThat(guard()).isNotNull();
    routes.apply(rules(""));
    assertThat(guard()).isNull();
  }
}
