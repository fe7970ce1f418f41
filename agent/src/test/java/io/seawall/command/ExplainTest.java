package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest {
  @TempDir Path directory;

  @Test
  void saysWhyEachEarlierPolicyDoesNotMatch() throws IOException {
    String file =
        file(
            """
        {name: a, match: {protocol: jdbc}}, {name: b, match: {host: "api:80"}},
        {name: c, match: {method: GET}}, {name: d, match: {path: /x}},
        {name: e, match: {class: a.B}}, {name: f}""");
    assertThat(run("explain", file, "https://API/y?q=secret", "--method", "post").out())
        .containsSubsequence(
            "api:443",
            "'a': its protocol",
            "'b': its host",
            "'c': its method",
            "'d': its path",
            "'e': it needs a calling class",
            "'f' matches")
        .doesNotContain("secret");
    assertThat(run("explain", file, "https://api/y", "--method", "PUT", "--class", "a.B$1").out())
        .contains("'e' matches");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      http://a | timeout: 2s | wait: 2s (1 try
      http://a | timeout: 2s, retry: on | wait: 16s (3 tries of 2s, and pauses of up to 10s in all if the server asks for them with Retry-After; otherwise 6300ms)
      http://a | timeout: 2s, retry: {max-retry-after: 1ms}, bulkhead: {max-concurrent: 1, max-wait: 1s} | wait: 9300ms
      http://a | timeout: {attempt: 2s, total: 5s}, retry: on | wait: 5s (the total)
      http://a | timeout: {idle: 2s} | no limit while there is progress every 2s
      http://a | timeout: {connect: 1s, idle: 2s} | at most 1s for each name look-up, and for each address
      http://a | breaker: on | wait: no limit.
      http://a | timeout: 2s, mode: observe | no limit, since the mode is observe
      jdbc:h2:mem:a | timeout: 2s, retry: on | connection: 6300ms (3 tries of 2s, and pauses of up to 300ms in all)
      jdbc:h2:mem:a | timeout: 2s, retry: on | statement: 2s
      jdbc:h2:mem:a | match: {database: b} | No policy matches
      """)
  void addsUpTheWorstCase(String url, String sections, String expected) throws IOException {
    assertThat(run("explain", file("{name: p, " + sections + "}"), url).out()).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret", "ftp://secret/", "http://u:secret@a:b/", "http:///secret"})
  void refusesAnotherUrlWithoutRepeatingIt(String url) throws IOException {
    Result result = run("explain", file("{name: p}"), url);
    result.assertRefused("write it as");
    assertThat(result.err()).doesNotContain("secret");
  }

  private String file(String policies) throws IOException {
    return Files.writeString(directory.resolve("p.yaml"), "policies: [" + policies + "]")
        .toString();
  }
}
