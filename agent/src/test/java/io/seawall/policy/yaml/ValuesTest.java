package io.seawall.policy.yaml;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.Durations;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.BulkheadSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  private static final long SECOND = 1_000_000_000;
  private static final Map<String, String> ENVIRONMENT = Map.of("WAIT", "2", "EMPTY", "");

  @Test
  void everyKeyReachesItsField() throws Exception {
    Policy policy =
        policy(
            "",
            """
        timeout: {attempt: 1s, total: 2s, idle: 3s},
        retry: {attempts: 4, backoff: 5s, multiplier: 1.5, max-backoff: 6s, jitter: none, max-retry-after: 7s, statuses: 500-501,
          methods: put, idempotency-header: Key, statements: true, budget: {burst: 8, refill: 25%}},
        breaker: {failure-rate: 75%, min-calls: 9, window: 10s, consecutive-failures: 11, slow-call: 12s, statuses: 4xx, open: 13s, probes: 14, force: Open},
        bulkhead: {max-concurrent: 15, max-wait: 16s},
        rate-limit: {rate: 90 per minute, burst: 17, max-wait: 18s},
        fallback: {status: 203, headers: {Age: 19}, body: " a\\n", methods: post},
        fault: {probability: 20%, delay: 21s, error: 522},
        deadline-header: X-Left
        """);
    assertThat(policy.timeout)
        .extracting("attemptNanos", "totalNanos", "idleNanos", "oneAttemptNanos")
        .containsExactly(SECOND, 2 * SECOND, 3 * SECOND, SECOND);
    assertThat(policy.retry)
        .extracting("attempts", "backoffNanos", "multiplier", "maxBackoffNanos", "jitter")
        .containsExactly(4, 5 * SECOND, 1.5, 6 * SECOND, false);
    assertThat(policy.retry)
        .extracting("maxRetryAfterNanos", "methods", "idempotencyHeader", "statements")
        .containsExactly(7 * SECOND, Set.of("PUT"), "key", true);
    assertThat(IntStream.range(0, 600).filter(policy.retry.statuses::contains))
        .containsExactly(500, 501);
    assertThat(policy.retry.budget).extracting("burst", "refill").containsExactly(8, 0.25);
    assertThat(policy.breaker)
        .extracting("failureRate", "minCalls", "windowNanos", "consecutiveFailures")
        .containsExactly(0.75, 9, 10 * SECOND, 11);
    assertThat(policy.breaker)
        .extracting("slowCallNanos", "openNanos", "probes", "force")
        .containsExactly(12 * SECOND, 13 * SECOND, 14, BreakerSettings.Force.OPEN);
    assertThat(List.of(-1, 399, 400, 499, 500))
        .filteredOn(policy.breaker.statuses::contains)
        .containsExactly(400, 499);
    assertThat(policy.bulkhead)
        .extracting("maxConcurrent", "maxWaitNanos")
        .containsExactly(15, 16 * SECOND);
    assertThat(policy.rateLimit)
        .extracting("rate", "perSecond", "burst", "maxWaitNanos")
        .containsExactly("90/m", 1.5, 17, 18 * SECOND);
    assertThat(policy.fallback)
        .extracting("status", "headers", "body", "methods")
        .containsExactly(203, Map.of("age", "19"), " a\n", Set.of("POST"));
    assertThat(policy.fault)
        .extracting("probability", "delayNanos", "error")
        .containsExactly(0.2, 21 * SECOND, 522);
    assertThat(policy.deadlineHeader).isEqualTo("x-left");
    assertThat(
            PolicyReader.parse("policies:\n" + policy.canonicalText).policies.get(0).canonicalText)
        .isEqualTo(policy.canonicalText);
  }

  @Test
  void everyInboundKeyReachesItsFieldAndInheritsNothing() throws Exception {
    InboundPolicy inbound =
        PolicyReader.parse(
                """
            defaults: {mode: off, rate-limit: {rate: 1/s, max-wait: 1s}}
            inbound:
              - name: api
                match: {path: /api/**, method: get, port: 8080}
                max-concurrent: AUTO
                rate-limit: 30/m
                retry-after: 2s
                deadline: 3s
                deadline-header: X-Left
            """)
            .inbound
            .get(0);
    assertThat(inbound.covers("GET", "/api/1", 8080)).isTrue();
    assertThat(inbound.covers("PUT", "/api/1", 8080)).isFalse();
    assertThat(inbound.covers("GET", "/other", 8080)).isFalse();
    assertThat(inbound.covers("GET", "/api/1", 8081)).isFalse();
    assertThat(inbound.limits.mode).isEqualTo(Mode.ENFORCE);
    assertThat(inbound.limits.bulkhead.maxConcurrent).isEqualTo(BulkheadSettings.AUTO_BY_LATENCY);
    assertThat(inbound.limits.rateLimit)
        .extracting("rate", "perSecond", "burst", "maxWaitNanos")
        .containsExactly("30/m", 0.5, 1, 0L);
    assertThat(List.of(inbound.retryAfterNanos, inbound.deadlineNanos, inbound.deadlineHeader))
        .containsExactly(2 * SECOND, 3 * SECOND, "x-left");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      250ms | 250ms
      1.5s | 1500ms
      2 s | 2s
      2S | 2s
      60000ms | 1m
      1h | 1h
      PT2S | 2s
      PT1M0.5S | 60500ms
      1m 30s | 90s
      2 Seconds | 2s
      0.001s | 1ms
      "${WAIT}s" | 2s
      "${UNSET:3s}" | 3s
      "${EMPTY:-4s}" | 4s
      "${WAIT:9}${UNSET:m}" | 2m
      """)
  void readsDurationsAsPeopleTypeThem(String written, String expected) throws Exception {
    assertThat(Durations.format(policy("", "timeout: " + written).timeout.attemptNanos))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      | bulkhead: {maxConcurrent: "5", MAX_WAIT: 1000ms} | bulkhead: {max-concurrent: 5, max-wait: 1s}
      | breaker: {failure-rate: "50 %", statuses: [500-599, 503]} | breaker: {statuses: 5xx, window: 10s}
      | breaker: {statuses: 502-504, open: AUTO} | breaker: ON
      breaker: {min-calls: 5} | breaker: on | breaker: {min-calls: 5, failure-rate: 50%}
      | retry: {methods: [options, get, Head, GET], attempts: 03, multiplier: 2.0} | retry: yes
      | match: {host: [B, a], protocol: HTTP} | match: {protocol: [http], host: [a, b]}
      | mode: false | mode: OFF, timeout: 1s
      timeout: {attempt: 1s, total: 9s} | timeout: 2s | timeout: {attempt: 2s, total: 9s}
      timeout: 1s | timeout: {idle: 2s} | timeout: {attempt: 1s, idle: 2s}
      timeout: {attempt: 1s, total: 9s} | timeout: {total: none} | timeout: 1s
      timeout: {attempt: 1s, total: 9s} | timeout: none | timeout: {total: 9s}
      timeout: {attempt: 1s, total: 9s} | timeout: off | mode: enforce
      retry: {attempts: 5} | retry: on | retry: {attempts: 5}
      retry: {attempts: 5} | retry: off | mode: enforce
      retry: off | retry: {} | retry: on
      retry: {statuses: [500, 503]} | retry: {statuses: 429} | retry: {statuses: [429]}
      retry: {budget: {burst: 5}} | retry: {budget: {refill: 1%}} | retry: {budget: {burst: 5, refill: 1%}}
      retry: {budget: off} | retry: {methods: none} | retry: {budget: off, methods: []}
      bulkhead: {max-wait: 1s} | bulkhead: 5 | bulkhead: {max-concurrent: 5, max-wait: 1s}
      bulkhead: 5 | bulkhead: none | mode: enforce
      mode: off | mode: enforce | mode: enforce
      retry: &r {attempts: 5, backoff: 1s} | retry: {attempts: 2, <<: *r} | retry: {attempts: 2, backoff: 1s}
      breaker: &b {statuses: 500} | retry: {<<: [*b, {statuses: 501}]} | retry: {statuses: 500}, breaker: {statuses: 500}
      """)
  void equivalentPoliciesHaveTheSameText(String defaults, String policy, String equivalent)
      throws Exception {
    assertThat(policy(defaults == null ? "" : defaults, policy).canonicalText)
        .isEqualTo(policy("", equivalent).canonicalText);
  }

  @Test
  void canonicalTextReadsBackAsItself() throws Exception {
    String text =
        policy(
                "",
                """
        match: {host: ["*.a", "[::1]:80", "none"], class: "**.A$B", path: "/it's/*"}, timeout: {idle: 1.5s},
        retry: {methods: [], max-backoff: none, budget: {refill: 0.01%}}, breaker: {failure-rate: none}, bulkhead: 1
        """)
            .canonicalText
            .toString();
    assertThat(PolicyReader.parse("policies:\n" + text).policies.get(0).canonicalText)
        .hasToString(text);
  }

  @Test
  void sectionsAreOffUnlessWritten() throws Exception {
    Policy policy = policy("timeout: 1s, retry: on", "timeout: off, retry: off");
    assertThat(policy.timeout)
        .extracting("attemptNanos", "totalNanos", "idleNanos", "oneAttemptNanos")
        .containsExactly(NONE, NONE, NONE, NONE);
    assertThat(Arrays.asList(policy.retry, policy.breaker, policy.bulkhead)).containsOnlyNulls();
  }

  @Test
  void theTopLevelModeIsACeiling() throws Exception {
    assertThat(
            PolicyReader.parse("mode: off\npolicies: [{name: p, mode: enforce}]")
                .policies
                .get(0)
                .mode)
        .isEqualTo(Mode.OFF);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void readsAByteOrderMarkAndAnyLineEnds(String end, @TempDir Path directory) throws Exception {
    String text =
        "\ufeff---\npolicies:\n- name: café 👩\u200d💻 # 😀\n  timeout: 2\u00a0s\n---\n"
            .replace("\n", end);
    Policy policy =
        PolicyReader.read(Files.writeString(directory.resolve("p.yaml"), text).toFile())
            .policies
            .get(0);
    assertThat(policy.name).isEqualTo("café 👩\u200d💻");
    assertThat(policy.timeout.attemptNanos).isEqualTo(2 * SECOND);
  }

  private static Policy policy(String defaults, String keys) throws InvalidPolicyException {
    return PolicyReader.parse(
            "defaults: {" + defaults + "}\npolicies: [{name: p, " + keys + "}]", ENVIRONMENT)
        .policies
        .get(0);
  }
}
