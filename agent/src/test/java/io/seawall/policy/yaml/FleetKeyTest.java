package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.policy.PolicyFile;
import io.seawall.policy.settings.FleetSettings;
import io.seawall.policy.settings.RedisUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetKeyTest {
  private static final String FLEET = "fleet: {redis: 'redis://r', name: shop, replicas: 5}\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://cache                     |     |            | redis://cache:6379
          REDISS://redis_1.Internal:6380/   |     |            | rediss://redis_1.Internal:6380
          redis://[::1]:7000/3              |     |            | redis://[::1]:7000/3
          redis://:@cache                   |     |            | redis://cache:6379
          redis://secret@cache              |     | secret     | redis://***@cache:6379
          redis://app:s@c/r#e:t?@cache/1    | app | s@c/r#e:t? | redis://***@cache:6379/1
          redis://:a:b,c d+e@cache          |     | a:b,c d+e  | redis://***@cache:6379
          redis://a%40b:s%40%2F%25+é@cache  | a@b | s@/%+é     | redis://***@cache:6379
          redis://:100%sure%40@cache        |     | 100%sure%40| redis://***@cache:6379
          redis://:50%de@cache              |     | 50%de      | redis://***@cache:6379
          redis://:a%+1@cache               |     | a%+1       | redis://***@cache:6379
          """)
  void aUrlIsReadAsPeopleWriteIt(String url, String user, String password, String shown)
      throws Exception {
    RedisUrl redis = parse("redis: '${URL}'", Map.of("URL", url + "\n")).fleet.redis;
    assertThat(redis.user).isEqualTo(user);
    assertThat(redis.password).isEqualTo(password);
    assertThat(redis).hasToString(shown);
  }

  @Test
  void aSecretsLineBreakIsDroppedInMidUrl() throws Exception {
    assertThat(parse("redis: 'redis://:${P}@r'", Map.of("P", "secret\r\n")).fleet.redis.password)
        .isEqualTo("secret");
  }

  @Test
  void oneVariableMayHoldAllTheSentinels() throws Exception {
    FleetSettings fleet =
        parse(
                "redis: 'rediss://MyMaster', sentinels: '${S}'",
                Map.of("S", "a, [::1]:1,redis://:x,y@z@b:2,c,\n"))
            .fleet;
    assertThat(fleet.redis.host).isEqualTo("MyMaster");
    assertThat(fleet.sentinels)
        .hasToString("[rediss://a:26379, rediss://[::1]:1, redis://***@b:2, rediss://c:26379]");
    assertThat(fleet.sentinels.get(2).password).isEqualTo("x,y@z");
    assertThat(parse("redis: 'redis://r', sentinels: '${S:none}'", Map.of()).fleet.sentinels)
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          redis: 'marker@r:6379'                       | start it with redis://
          redis: 'r:6380,password=marker,ssl=True'     | start it with redis://
          redis: 'redis-sentinel://marker@a,b#m'       | list the sentinels in sentinels
          redis: 'redis://:marker'                     | the host is missing
          redis: 'redis://app:marker'                  | an @ and the host after the password
          redis: 'redis://:marker@r:65536'             | a port from 1 to 65535
          redis: 'redis://:marker@fe80::1:6379'        | IPv6 address in brackets
          redis: 'redis://:marker@r/orders'            | the number of a database
          redis: 'redis://:marker@a:1,b:2'             | name one server
          redis: 'redis://r?password=a@marker'         | leave out the options
          redis: 'redis://:marker@r/0?ssl=true'        | leave out the options
          redis: redis://:a,marker,b@r                 | quote that value
          redis: redis://:a[marker]@r                  | quote a value
          redis: "redis://:\\marker@r"                 | use single quotes
          redis: 'redis://:marker@r                    | never closed
          redis: 'redis://r', sentinels: ':marker@a'   | write host:port, or a URL
          reddis: 'redis://:marker@r'                  | did you mean 'redis'?
          redis:redis://:marker@r                      | put a space after the colon
          redis: 'redis://r', password: marker         | it goes into the URL
          replicas: 2                                  | redis is missing in fleet
          """)
  void aMistakeIsNamedWithoutThePassword(String keys, String message) {
    assertThatThrownBy(() -> parse(keys, Map.of()))
        .hasMessageContaining(message)
        .hasMessageNotContaining("marker");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ${URL}                            | ${URL}
          redis://app:${P}@${H:r}           | redis://app:${P}@${H:r}
          redis://app:mar@ker@r/1           | redis://${SEAWALL_REDIS_LOGIN:}@r/1
          redis://:marker${P}@r             | redis://${SEAWALL_REDIS_LOGIN:}@r
          redis://:${P:marker}@r            | redis://${SEAWALL_REDIS_LOGIN:}@r
          ${URL:redis://:marker@r}          | ${URL:redis://r}
          redis://${LOGIN:app:marker@}r     | redis://${LOGIN:}r
          """)
  void whatIsPrintedAndKeptHasNoPassword(String url, String kept) throws Exception {
    Map<String, String> environment = Map.of("URL", "redis://:marker@r", "P", "marker");
    PolicyFile file = parse("redis: '" + url + "'", environment);
    assertThat(file.asWritten).containsExactly("fleet:", "  redis: '" + kept + "'", "  name: shop");
    assertThat(AsWritten.isSound(file.asWritten)).isTrue();
    assertThat(file.outputs.canonicalText)
        .matches("fleet: \\{redis: 'redis://\\*{3}@r:6379(/1)?', name: shop, replicas: 1}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "['redis://:marker@a', 'redis://:marker@b']",
        "'redis://:x,marker@a, redis://:marker@b'",
        "'${S:redis://:marker@a,redis://:marker@b}'"
      })
  void norAreThoseOfSentinels(String sentinels) throws Exception {
    PolicyFile file = parse("redis: 'redis://m', sentinels: " + sentinels, Map.of());
    String kept = String.join("\n", file.asWritten);
    assertThat(kept + file.outputs.canonicalText).doesNotContain("marker");
    assertThat(PolicyReader.parse(kept, Map.of()).fleet.sentinels)
        .hasToString("[redis://a:26379, redis://b:26379]");
  }

  @Test
  void onlyTheNumberOfReplicasMayDifferInTheSameStore() throws Exception {
    FleetSettings fleet = parse("redis: 'redis://:a@r'", Map.of()).fleet;
    assertThat(parse("redis: 'redis://:a@r:6379/0', replicas: 9", Map.of()).fleet)
        .matches(fleet::sameStoreAs);
    for (String other :
        new String[] {"redis://:b@r'", "redis://:a@r/1'", "redis://:a@r', sentinels: s"}) {
      assertThat(parse("redis: '" + other, Map.of()).fleet.sameStoreAs(fleet)).as(other).isFalse();
    }
  }

  @Test
  void aShortFormKeepsTheInheritedScopeAndInboundInheritsNone() throws Exception {
    PolicyFile file =
        PolicyReader.parse(
            FLEET
                + """
                defaults: {rate-limit: {rate: 1/s, scope: Fleet}, bulkhead: 9}
                policies: [{name: a, rate-limit: 10/s}, {name: b, rate-limit: {scope: jvm}}]
                inbound: [{name: c, rate-limit: 10/s, max-concurrent: 3}]
                """);
    assertThat(file.policies).extracting(p -> p.rateLimit.fleetWide).containsExactly(true, false);
    assertThat(file.policies.get(0).canonicalText.toString())
        .contains(
            "bulkhead: {max-concurrent: 9, max-wait: 0ms, scope: jvm}",
            "rate-limit: {rate: 10/s, max-wait: 0ms, scope: fleet}");
    assertThat(file.inbound.get(0).limits.rateLimit.fleetWide).isFalse();
    assertThat(file.outputs.any()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          policies: [{name: a, bulkhead: {max-concurrent: 2, scope: fleet}}]     | 1:59: scope: fleet needs a fleet
          {fleet: off, inbound: [{name: a, rate-limit: {rate: 1/s, scope: fleet}}]} | scope: fleet needs a fleet
          fleet: {redis: 'redis://r'}                                            | name is missing in fleet
          policies: [{name: a, rate-limit: {rate: 1/s, scope: global}}]          | write jvm or fleet
          """)
  void aFileThatCannotWorkIsRefused(String yaml, String message) {
    assertThatThrownBy(() -> PolicyReader.parse(yaml)).hasMessageContaining(message);
  }

  @Test
  void autoIsRefusedAlsoWhereTheScopeIsInherited() {
    String file =
        FLEET + "defaults: {bulkhead: {scope: fleet}}\npolicies: [{name: a, bulkhead: auto}]";
    assertThatThrownBy(() -> PolicyReader.parse(file))
        .hasMessageContaining("3:32: auto finds a limit for one JVM")
        .hasMessageContaining("scope: fleet from line 2");
  }

  @ParameterizedTest
  @CsvSource({"4, 999ms, fleet, 1", "4, 1s, fleet, 0", "5, 0ms, fleet, 0", "4, 0ms, jvm, 0"})
  void aBulkheadBelowTheReplicasShouldWait(int limit, String wait, String scope, int warnings)
      throws Exception {
    String policy =
        "policies: [{name: a, timeout: 1s, bulkhead: {max-concurrent: %d, max-wait: %s, scope: %s}}]";
    assertThat(PolicyReader.parse(FLEET + policy.formatted(limit, wait, scope)).warnings)
        .hasSize(warnings)
        .allMatch(warning -> warning.contains("set max-wait to 1s"));
  }

  @Test
  void aCaFileWithoutTlsIsPointedOut() throws Exception {
    assertThat(parse("redis: 'redis://r', ca-file: ca.pem", Map.of()).warnings)
        .singleElement()
        .asString()
        .contains("start redis with rediss://");
  }

  @Test
  void theKubernetesExampleSetsTheVariableThatItsFileNeeds() throws Exception {
    String[] documents =
        Files.readString(Path.of("../examples/kubernetes.yaml")).split("\n---", -1);
    String yaml = documents[0].substring(documents[0].indexOf("|\n") + 2);
    PolicyFile file = PolicyReader.parse(yaml, Map.of("SEAWALL_REDIS", "redis://r"));
    assertThat(file.warnings).isEmpty();
    assertThat(documents[1])
        .containsPattern("name: SEAWALL_REDIS\\s+valueFrom:\\s+secretKeyRef")
        .contains("replicas: " + file.fleet.replicas + "\n");
  }

  private static PolicyFile parse(String keys, Map<String, String> environment)
      throws InvalidPolicyException {
    return PolicyReader.parse("fleet: {name: shop, " + keys + "}", environment);
  }
}
