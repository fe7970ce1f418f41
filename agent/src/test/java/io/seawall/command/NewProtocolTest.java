package io.seawall.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.monitor.measure.Meters;
import io.seawall.monitor.publish.MBeans;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportWriter;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.destination.ThirdProtocol;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One more row in the table of protocols is enough. It is added to a second copy of the agent. */
class NewProtocolTest {
  private static URLClassLoader copy;

  @TempDir Path directory;

  @BeforeAll
  static void loadACopy() throws IOException {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(new File(entry).toURI().toURL());
    }
    copy = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  @AfterAll
  static void closeTheCopy() throws IOException {
    copy.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                  | http jdbc
          {host: a}                           | http jdbc
          {path: /x}                          | http
          {protocol: http}                    | http
          {protocol: rpc}                     | rpc
          {protocol: [http, jdbc]}            | http jdbc
          {protocol: [http, rpc]}             | http rpc
          {protocol: [jdbc, rpc], path: /x}   | rpc
          {protocol: rpc, path: /y}           | ''
          {protocol: [http, rpc], method: GET} | http
          """)
  void itMatchesOnlyWhereAPolicyNamesIt(String match, String expected) throws Exception {
    String file = file("{name: p, match: " + match + "}");
    List<String> matched = new ArrayList<>();
    for (String url : List.of("http://a:1/x", "jdbc:postgresql://a:1/x", "rpc://a:1/x")) {
      if (run("explain", file, url).contains("Policy 'p' matches")) {
        matched.add(url.substring(0, url.indexOf(':')));
      }
    }
    assertThat(String.join(" ", matched)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          match: {protocol: ftp}                               | or rpc
          match: {protocol: rpc, method: GET}                  | no call has both method and protocol: rpc
          match: {protocol: rpc, database: d}                  | a policy for JDBC and another for RPC
          match: {protocol: rpc}, retry: on                    | and this policy has protocol: rpc
          match: {protocol: [jdbc, rpc], path: /x}, bulkhead: 1 | bulkhead is for HTTP
          """)
  void checkRefusesWhatItCannotHave(String policy, String message) throws Exception {
    assertThat(run("check", file("{name: p, " + policy + "}"))).startsWith("2 ").contains(message);
  }

  @Test
  void aPolicyWithNoMatchDoesNotHideIt() throws Exception {
    String all = "{name: all, timeout: 1s, bulkhead: 9}, ";
    assertThat(run("check", file(all + "{name: p, match: {protocol: rpc}, timeout: 1s}")))
        .startsWith("0 ")
        .doesNotContain("warning");
    assertThat(run("check", file(all + "{name: p, match: {protocol: jdbc}, timeout: 1s}")))
        .contains("never used", "has no bulkhead");
  }

  @Test
  void explainLeavesOutTheSectionsThatDoNotApply() throws Exception {
    String file =
        file(
            "{name: p, match: {protocol: [http, rpc]}, timeout: 2s, retry: on,"
                + " bulkhead: {max-concurrent: 1, max-wait: 1s}}");
    assertThat(run("explain", file, "rpc://a:1")).contains("wait: 2s (1 try of 2s).");
    assertThat(run("explain", file, "http://a:1")).contains("wait: 19s (3 tries");
    assertThat(run("explain", file, "ftp://a")).contains("jdbc:...", " or rpc://host/path");
    assertThat(run("explain", "--help"))
        .containsIgnoringWhitespaces("An http, https, jdbc", "or rpc URL.");
  }

  @Test
  void suggestWritesOnlyTheSectionsThatApply() throws Exception {
    Path report = Files.writeString(directory.resolve("report.yaml"), inTheCopy("report"));
    String suggested = run("suggest", report.toString());
    int start = suggested.indexOf("{protocol: rpc, host: 'a:1'}");
    assertThat(suggested.substring(start, suggested.indexOf("- name: other-", start)))
        .contains("timeout: 1s", "breaker: on")
        .doesNotContain("bulkhead");
  }

  @Test
  void itsMBeanIsNotThatOfHttpOnTheSamePort() throws Exception {
    assertThat(inTheCopy("beans").lines())
        .containsExactlyInAnyOrder(
            "io.seawall:type=Destination,policy=\"(none)\",mode=observe,name=\"a:1\"",
            "io.seawall:type=Destination,policy=\"(none)\",mode=observe,name=\"rpc://a:1\"");
  }

  private String file(String policies) throws IOException {
    return Files.writeString(directory.resolve("p.yaml"), "policies: [" + policies + "]")
        .toString();
  }

  /** The exit status, a space, and all that the command printed. */
  private static String run(String... arguments) throws Exception {
    return inTheCopy("run", arguments);
  }

  private static String inTheCopy(String job, String... arguments) throws Exception {
    return (String)
        copy.loadClass(Inside.class.getName())
            .getMethod("perform", String.class, String[].class)
            .invoke(null, job, arguments);
  }

  /** Runs in the copy. */
  public static final class Inside {
    static {
      ThirdProtocol.add();
    }

    public static String perform(String job, String[] arguments) throws Exception {
      if (job.equals("run")) {
        Result result = Result.run(arguments);
        return result.status() + " " + result.out() + result.err();
      }
      return job.equals("report") ? ReportWriter.text(report()) : beanNames();
    }

    /** Of calls to one host and port, by HTTP and by the new protocol, that match no policy. */
    private static Report report() throws Exception {
      Meters meters = new Meters(() -> 0);
      for (Protocol protocol : Protocol.named(List.of("http", "rpc"))) {
        Destination destination = Destination.of(protocol, "a", 1);
        assertThat(Policy.UNMATCHED.match.coversDestination(destination)).isTrue();
        Meter meter = meters.of(Policy.UNMATCHED, destination);
        for (int i = 0; i < 2_000; i++) {
          meter.called(Role.CALL, 0);
          meter.ended(Role.CALL, Outcome.SUCCESS, 1_000_000, false);
        }
      }
      Report report = new Report();
      meters.describe(report, PolicyReader.parse("policies: []"), List.of());
      return report;
    }

    private static String beanNames() throws Exception {
      MBeans beans = new MBeans();
      beans.show(report());
      try {
        StringBuilder names = new StringBuilder();
        ManagementFactory.getPlatformMBeanServer()
            .queryNames(new ObjectName("io.seawall:type=Destination,policy=\"(none)\",*"), null)
            .forEach(name -> names.append(name).append('\n'));
        return names.toString();
      } finally {
        beans.withdraw();
      }
    }
  }
}
