package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.policy.PageAccess;
import io.seawall.policy.PolicyFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusPageKeyTest {
  @ParameterizedTest
  @CsvSource({
    "'', LOCAL, ''",
    "status-page: local, LOCAL, ''",
    "status-page: PUBLIC, PUBLIC, status-page: public",
    "status-page: false, OFF, status-page: off"
  })
  void anOpenPortLeavesThePageLocal(String line, PageAccess access, String shown) throws Exception {
    PolicyFile file = PolicyReader.parse("metrics: 0.0.0.0:9464\n" + line);
    assertThat(file.outputs.page).isEqualTo(access);
    assertThat(file.outputs.canonicalText.lines().skip(1).findFirst().orElse("")).isEqualTo(shown);
    assertThat(file.warnings).isEmpty();
  }

  @Test
  void onIsNotTakenToMeanPublic() {
    assertThatThrownBy(() -> PolicyReader.parse("{metrics: 9464, status-page: on}"))
        .hasMessageContaining("local, public or off");
  }

  @Test
  void aPublicPageWithNoPortGetsAWarning() throws Exception {
    assertThat(PolicyReader.parse("{jmx: on, status-page: public}").warnings.toString())
        .contains("no status page without the metrics port");
  }
}
