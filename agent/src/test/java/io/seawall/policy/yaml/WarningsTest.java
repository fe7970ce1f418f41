package io.seawall.policy.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {name: p, timeout: off} | no timeout
      {name: p, timeout: off, breaker: on} | its breaker never hears of it
      {name: p, timeout: {connect: 1s, attempt: none, total: none}} | times only the connect
      {name: p, timeout: {connect: 2s, attempt: 1s}} | times out before connect
      {name: p, bulkhead: off} | no bulkhead
      {name: p, retry: {jitter: none}} | without jitter
      {name: p, retry: {statuses: [408, 409]}} | rarely changes
      {name: p, fault: {probability: 1%, error: io}} | injects faults
      {name: p, match: {host: "*.a"}}, {name: q, match: {host: b.a, path: /x}} | never used
      {name: p, match: {class: a.**}}, {name: q, match: {class: a.b.C}} | never used
      {name: p, timeout: none} | inherited total still applies
      {name: p, timeout: 4s} | total ends the call before attempt
      {name: p, retry: {attempts: 4}} | no room for every retry
      {name: p, retry: {methods: POST}} | duplicate a write
      {name: p, retry: {statuses: 4xx}} | rarely changes
      {name: p, retry: {backoff: 6s}} | max-backoff cuts
      {name: p, retry: {budget: off}} | without a budget
      {name: p, breaker: {slow-call: 1s}} | before it counts as slow
      {name: p, match: {class: com.acme}} | looks like a package
      {name: p}, {name: q, match: {host: a}} | never used
      {name: p, match: {host: A}}, {name: q, match: {host: [a]}} | never used
      ' ' | no policies
      """)
  void warnsOfARiskySetting(String policies, String warning) throws Exception {
    assertThat(warnings(policies))
        .singleElement()
        .asString()
        .matches("policies.yaml:\\d+:\\d+: warning: .*" + warning + ".*");
  }

  @Test
  void staysQuietOnSoundSettings() throws Exception {
    assertThat(
            warnings(
                "{name: o, match: {class: 'a.b*'}, mode: off, timeout: off}, {name: p, retry: on, breaker: on}"))
        .isEmpty();
  }

  private static List<String> warnings(String policies) throws InvalidPolicyException {
    return PolicyReader.parse(
            "defaults: {timeout: {attempt: 1s, total: 3s}, bulkhead: 9}\npolicies: ["
                + policies
                + "]")
        .warnings;
  }
}
