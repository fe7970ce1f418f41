package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.destination.Protocol;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the table of protocols to the table of keys. */
class ProtocolKeysTest {
  @Test
  void everyMatchKeyAndSectionBelongsToSomeProtocol() {
    List<String> keys = new ArrayList<>(Keys.MATCH.childNames());
    keys.addAll(Keys.DEFAULTS.childNames());
    assertThat(keys)
        .filteredOn(key -> Protocol.having(key, Protocol.all()).isEmpty())
        .containsExactly("protocol", "mode");
  }

  @Test
  void anUpgradeNeverWidensAPolicyThatNamesNoProtocol() {
    assertThat(Protocol.named(List.of())).containsExactly(Protocol.HTTP, Protocol.JDBC);
  }
}
