package io.seawall.guard.route;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.policy.yaml.PolicyReader;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A policy is written as its path, with "off" or a method before it, and named by its position. */
class InboundRouteChoiceTest {
  private record Sent(String method, String path, String rawPath, String prefix, int port)
      implements RoutableRequest {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /login | GET /login/ | 1
      /login | GET //login// | 1
      /login | GET /login;a=1/ | 1
      /login | GET /;a/./x/..;b/login | 1
      /login | GET /../login | 1
      /login/ | GET //login | 1
      /orders/* | GET /orders//7/ | 1
      / | GET // | 1
      /orders/* | GET /orders |
      /login | GET /logins |
      /login | GET /login/help |
      GET /login | HEAD /login/ | 1
      GET /login | POST /login |
      HEAD /login | GET /login |
      """)
  void aLimitCoversEverySpellingAndNoOtherPath(String file, String request, String expected)
      throws Exception {
    assertThat(choose(file, request, null, null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      off /health, /** | GET /health | 1
      off /health, /** | GET /health/ | 2
      off /health, /** | GET //health | 2
      off /health, /** | GET /health;a | 2
      off /health/**, /** | GET /health/../orders | 2
      off /**/*.css, /** | GET /report;a.css | 2
      off /**/*.css, /report | GET /report;a.css | 2
      off /static/**, /** | GET /static/a;v=1 | 1
      off GET /health, /** | HEAD /health | 2
      off /health, GET /** | HEAD /health | 1
      /login, off /** | GET /login/ | 1
      GET /login, off /** | HEAD /login | 1
      GET /login, off HEAD /login | HEAD /login | 2
      """)
  void anExemptionCoversItsOwnSpellingAlone(String file, String request, String expected)
      throws Exception {
    assertThat(choose(file, request, null, null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /api/bulk/**, /api/** | GET /api/bulk/7/ | 1
      /api/bulk/**, /api/** | GET /api/bulk/../search | 1 2
      /login/*, /login | GET /login/ | 1 2
      /cheap, /** | GET /cheap | 1
      /cheap, /** | GET /cheap/ | 1 2
      /public/**, GET /** | HEAD /public/a | 1
      POST /a, /**, GET /a | HEAD /a | 2
      HEAD /a, GET /a | HEAD /a | 1
      """)
  void aSpellingThatMayReachTwoHandlersPassesBothLimits(
      String file, String request, String expected) throws Exception {
    assertThat(choose(file, request, null, null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      off /health, /report/** | /report/../health | 2
      off /health, /report/** | /%72eport/%2e%2e/health | 2
      off /health, /report/** | /%68ealth | 1
      off /health, /** | /./health;%zz | 1
      """)
  void aFrameworkMayRouteByTheRawPath(String file, String raw, String expected) throws Exception {
    assertThat(choose(file, "GET /health", raw, null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /report | /report | /reports | 1
      /report | /report/ | /report/7 | 1
      /report/** | /report | /report.json | 1
      /report | /report/fast | /report/fast |
      /report | / | /reports |
      / | / | /reports |
      /report/7 | /report | /report/8 |
      off /health, /** | /health | /healthy | 2
      /report, off /** | /report | /report/7 | 1
      /**/*.json, /report | /report | /report.json | 1 2
      /api/bulk, /api | /api | /api/bulk | 1
      /api, /api/search | /api | /api/search | 1 2
      off /api/health, /api | /api | /api/health | 1
      /api, off /api/health | /api | /api/health | 2
      off /health, /** | /health | /health | 1
      off /**/*.css, /report | /report | /report;a.css | 2
      off /**/*.css, /report | /report | /report/a.css | 2
      off /**/*.css, /report/** | /report | /report.css | 2
      off /**/*.css, /app/** | /app | /app/a.css | 1
      off /**/*.css, /** | /static | /static/a.css | 1
      off /report.css, /report | /report | /report.css | 1
      /**/*.json, /report | /report | /report/a.json | 1 2
      /files/* | /files | /files | 1
      /files/* | /files | /filesystem | 1
      /files/* | /files/ | /files/a/b | 1
      /files/* | /files/big | /files/big/a | 1
      /files/* | / | /files/a/b |
      /files/*.zip | /files | /files/a/b |
      /files/*, /** | /files | /files/a | 1
      /files/*, /** | /files | /files/a/b | 1 2
      /files, /** | /files | /files | 1
      /files, /files/* | /files | /files | 1
      off /files/index, /files/* | /files | /files/index | 1
      """)
  void aLimitOnAContextCoversAllThatItServes(
      String file, String context, String path, String expected) throws Exception {
    assertThat(choose(file, "GET " + path, null, context)).isEqualTo(expected);
  }

  private static String choose(String policies, String request, String raw, String prefix)
      throws Exception {
    StringBuilder file = new StringBuilder("inbound:\n");
    int name = 0;
    for (String policy : policies.split(", ", -1)) {
      String[] words = policy.replace("off ", "").split(" ", -1);
      file.append(
          "- {name: %d, mode: %s, max-concurrent: 1, match: {%spath: '%s'}}\n"
              .formatted(
                  ++name,
                  policy.startsWith("off ") ? "off" : "enforce",
                  words.length > 1 ? "method: " + words[0] + ", " : "",
                  words[words.length - 1]));
    }
    Rules rules = new Rules(List.of(), PolicyReader.parse(file.toString()).inbound, null, null);
    String[] line = request.split(" ", -1);
    String names =
        new Routes(rules, new FakeWorld(1).environment)
                .inboundRoutesOf(
                    new Sent(line[0], line[1], raw == null ? line[1] : raw, prefix, 80))
                .stream()
                .map(inboundRoute -> inboundRoute.policy.limits.name)
                .sorted()
                .collect(joining(" "));
    return names.isEmpty() ? null : names;
  }
}
