package io.seawall.policy.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTest {
  private static final Destination WEB = Destination.http("a.internal", 443);
  private static final Destination DATABASE =
      Destination.jdbc("jdbc:postgresql://a.internal,b:5433/orders");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | true | true
      {host: A.Internal} | true | true
      {host: "*:443"} | true | false
      {host: [x, "b:5433"]} | false | true
      {host: "b:5432"} | false | false
      {protocol: [http, jdbc]} | true | true
      {protocol: [http, http]} | true | false
      {protocol: jdbc} | false | true
      {path: /**} | true | false
      {method: GET} | true | false
      {database: "*"} | false | true
      {database: orders, host: x} | false | false
      """)
  void needsEveryKeyAndAnyOfItsValues(String match, boolean web, boolean database)
      throws Exception {
    assertThat(match(match).coversDestination(WEB)).isEqualTo(web);
    assertThat(match(match).coversDestination(DATABASE)).isEqualTo(database);
  }

  @Test
  void coversAnUnknownUrlByProtocolAlone() throws Exception {
    Destination unknown = Destination.jdbc("jdbc:odbc:orders");
    assertThat(match("{host: '*'}").coversDestination(unknown)).isFalse();
    assertThat(match("{database: '*'}").coversDestination(unknown)).isFalse();
    assertThat(match("{protocol: jdbc}").coversDestination(unknown)).isTrue();
  }

  @Test
  void testsMethodAndPathTogether() throws Exception {
    Match match = match("{method: [get, put], path: [/, /a/*]}");
    assertThat(match.namesRequests()).isTrue();
    assertThat(match.namesClasses()).isFalse();
    assertThat(match.coversRequest("GET", "")).isTrue();
    assertThat(match.coversRequest("PUT", "/a/1")).isTrue();
    assertThat(match.coversRequest("POST", "/a/1")).isFalse();
    assertThat(match.coversRequest("GET", "/b")).isFalse();
  }

  @Test
  void coversTheLambdasOfAClass() throws Exception {
    assertThat(match("{class: com.acme.Billing}").coversClass("com.acme.Billing$$Lambda$7/0x1"))
        .isTrue();
  }

  private static Match match(String yaml) throws InvalidPolicyException {
    return PolicyReader.parse("policies: [{name: p, match: " + yaml + "}]").policies.get(0).match;
  }
}
