package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.Policy;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What check and explain say of Redis, TCP and named methods. */
class NamedProtocolsTest {
  private static final String DEFAULTS =
      "defaults: {timeout: 1s, bulkhead: 5, retry: {backoff: 0ms}, fallback: {status: 200}}\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {host: cache} | redis://cache | No policy matches
      {host: mail} | tcp://mail:25 | No policy matches
      {class: a.B} | a.B#post | No policy matches
      {protocol: redis, host: cache} | rediss://u:p@ss@cache/0 | wait: 1s (1 try
      {protocol: redis, host: 'cache:6380'} | redis://cache | its host does not match
      {protocol: tcp, host: 'mail:25'} | tcp://mail:25 | or an answer: 1s each
      {protocol: tcp, host: [mail, 'ftp:25']} | tcp://mail:25 | An answer has no limit
      {protocol: tcp, host: 'mq:1'}, timeout: {idle: 9s} | tcp://mq:1 | write waits at most 9s
      {call: a.B#post*} | a.B#postAll | wait: 1s (1 try
      {call: a.B#post*}, retry: on | call://a.B#post | wait: 3s (3 tries
      {call: [a.B#post, a.C#get]} | a.B#get | its call does not match
      {call: javax.mail.Transport#send} | javax.mail.Transport#send | wait: 1s (1 try
      {call: com.sun.mail.**#send*} | com.sun.mail.smtp.T#sendMessage | wait: 1s (1 try
      {call: a.B#*} | a.B#toString | its call does not match
      {call: a.B#post} | http://a/b | its protocol does not match
      """)
  void explainSaysWhatACallGets(String policy, String url, String expected) throws IOException {
    String file = file(DEFAULTS + "policies: [{name: a, match: " + policy + "}]");
    assertThat(run("explain", file, url).out()).contains(expected).doesNotContain("p@ss");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      match: {protocol: redis}, retry: on | retry is for HTTP, JDBC, gRPC or call
      match: {protocol: tcp}, bulkhead: 5 | bulkhead is for
      match: {protocol: tcp}, rate-limit: 5/s | rate-limit is for
      match: {call: a.B#c}, fallback: {status: 200} | fallback is for HTTP
      match: {call: a.B#c, host: a} | no call has both
      match: {call: a.B#c, protocol: redis} | no call has both
      match: {protocol: call} | names no method
      match: {call: a.B.c} | a class and a method
      match: {call: java.net.Socket#connect} | reaches into the JDK
      match: {call: [a.B#c, "com.**#send"]} | reaches into the JDK
      match: {call: "**.Ledger#post"} | reaches into the JDK
      match: {call: javax.naming.Context#lookup} | reaches into the JDK
      match: {call: io.seawall.guard.Guard#begin} | or the agent
      """)
  void checkRefusesWhatCanNeverApply(String keys, String error) throws IOException {
    run("check", file("policies: [{name: a, " + keys + "}]")).assertRefused(error);
  }

  @Test
  void anInheritedSectionIsShownAsNotApplyingAndWhatIsPrintedIsValid() throws IOException {
    Result checked = run("check", file(DEFAULTS + "policies: [{name: a, match: {protocol: tcp}}]"));
    assertThat(checked.out())
        .contains(
            "retry: off  # An inherited retry is not for TCP.",
            "bulkhead: off  # An inherited bulkhead is not for TCP.");
    assertThat(run("check", file(checked.out())).status()).isZero();
  }

  @Test
  void aPolicyForTwoProtocolsGivesEachOnlyWhatItCanHave() throws Exception {
    String text = DEFAULTS + "policies: [{name: a, match: {protocol: [http, tcp]}}]";
    Policy policy = PolicyReader.parse(text).policies.get(0);
    assertThat(policy.forProtocol(Protocol.HTTP).bulkhead).isNotNull();
    assertThat(policy.forProtocol(Protocol.TCP).bulkhead).isNull();
    assertThat(policy.forProtocol(Protocol.TCP).retry).isNull();
    assertThat(run("check", file(text)).out()).contains("}  # This is not for TCP.");
  }

  @Test
  void idleCutsASocketOnlyWhereThePolicyItselfHasIt() throws Exception {
    String text =
        """
        defaults: {timeout: {attempt: 5s, idle: 1s}}
        policies:
          - {name: own, match: {protocol: tcp, host: "a:1"}, timeout: {idle: 1s}}
          - {name: inherited, match: {protocol: tcp, host: "b:1"}}
          - {name: both, match: {protocol: [http, tcp]}, timeout: 2s}
        """;
    String printed = run("check", file(text)).out();
    assertThat(PolicyReader.parse(text).policies)
        .extracting(policy -> policy.forProtocol(Protocol.TCP).timeout.idleNanos)
        .containsExactly(1_000_000_000L, Long.MAX_VALUE, Long.MAX_VALUE);
    assertThat(PolicyReader.parse(text).policies.get(2).timeout.idleNanos).isEqualTo(1_000_000_000);
    assertThat(printed).contains("# An inherited idle is not for TCP.");
    assertThat(PolicyReader.parse(printed).policies.get(1).timeout.idleNanos)
        .isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aWiderCallHidesALaterOne() throws IOException {
    String wide = "{name: a, match: {call: a.*#post*}}";
    String narrow = "{name: b, match: {call: a.B#postAll}}";
    assertThat(run("check", file(DEFAULTS + "policies: [" + wide + ", " + narrow + "]")).err())
        .contains("never used");
    assertThat(run("check", file(DEFAULTS + "policies: [" + narrow + ", " + wide + "]")).err())
        .isEmpty();
  }

  private String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "policies", ".yaml"), text).toString();
  }
}
