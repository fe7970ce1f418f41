package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.fetch;
import static io.seawall.it.rollout.Operator.output;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import com.sun.tools.attach.VirtualMachine;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The log, the report, the page, the metrics and the MBeans. */
final class OutputsIT {
  private static final String MARKUP = "<img src=x onerror=document.title=1>";

  @TempDir Path directory;
  @AutoClose final Dependency dependency = new Dependency();

  OutputsIT() throws IOException {}

  @Test
  void holdNoPasswordTokenOrSqlLiteral() throws Exception {
    Postgres postgres = Postgres.shared();
    String database =
        postgres.url(postgres.port(), postgres.createDatabase())
            + "&user="
            + DatabaseServer.USER
            + "&password=";
    Path report = directory.resolve("report.yaml");
    int port = Ports.free();
    Path file =
        Files.writeString(
            directory.resolve("policies.yaml"),
            "{report: %s, metrics: %d, policies: [{name: all, timeout: 2s, retry: {attempts: 2}, breaker: {consecutive-failures: 3}}]}"
                .formatted(report, port));
    String url = "http://user:marker-password@" + dependency.address();
    StringBuilder seen = new StringBuilder();
    try (RunningJvm courier =
        Jvm.of(Courier.class).withJarsOf(org.postgresql.Driver.class).policy(file).start()) {
      ask(courier, "get " + url + "/ok?key=marker-query marker-token");
      ask(courier, "get " + url + "/busy?key=marker-query marker-token");
      seen.append(ask(courier, "get " + url + "/hang?key=marker-query marker-token"));
      ask(courier, "sql " + database + "marker-password select 1");
      seen.append(
          ask(
              courier,
              "sql "
                  + database
                  + DatabaseServer.PASSWORD
                  + " select pg_sleep(60), 'marker-literal'"));
      ask(courier, "sql " + database + DatabaseServer.PASSWORD + " select 'marker-literal'::int");
      seen.append(fetch(port, "/metrics")).append(fetch(port, "/"));
      seen.append(courier.awaitExit().stderr());
    }
    Path page = directory.resolve("status.html");
    seen.append(Files.readString(report))
        .append(output("status", report, "--html", page))
        .append(Files.readString(page))
        .append(output("suggest", report))
        .append(output("explain", file, url + "/?key=marker-query"))
        .append(output("explain", file, database + "marker-password"));
    assertThat(seen)
        .contains("seawall: timeout", dependency.address(), ":" + postgres.port() + "/")
        .doesNotContain("marker", DatabaseServer.PASSWORD);
  }

  @Test
  void aBrowserShowsNamesAsTextAndThePlots() throws Exception {
    Path report = directory.resolve("report.yaml");
    String policy =
        "{report: %s, policies: [{name: '%s', timeout: 9s, breaker: {consecutive-failures: 1}}, {name: idle}]}";
    try (RunningJvm courier =
        Jvm.of(Courier.class).policy(policy.formatted(report, MARKUP)).start()) {
      ask(courier, "get " + dependency.url("/"));
      ask(courier, "get " + dependency.url("/busy"));
      courier.awaitExit();
    }
    Path page = directory.resolve("status.html");
    output("status", report, "--html", page);
    String shown;
    try (Browser browser = new Browser(page.toUri().toString())) {
      shown = browser.evaluate("document.documentElement.outerHTML");
    }
    assertThat(shown)
        .contains(
            "<title>Seawall status</title>",
            "<td>&lt;img src=x",
            "<rect",
            "timeout 9.0s",
            "Z open</li>",
            "<li>idle</li>")
        .doesNotContain("<img", "<script");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/dev/full", "/no/such/directory/report.yaml"})
  void aReportThatCannotBeWrittenOrAPortInUseHarmsNoCall(String report) throws Exception {
    String policy =
        "{mode: observe, report: %s, metrics: '%s'}".formatted(report, dependency.address());
    try (RunningJvm courier = Jvm.of(Courier.class).policy(policy).start()) {
      Eventually.patiently("the log names the metrics", () -> courier.stderr().contains("metrics"));
      assertThat(ask(courier, "get " + dependency.url("/"))).isEqualTo("ok");
      RunningJvm.Exit exit = courier.awaitExit();
      assertThat(exit.status()).isZero();
      assertThat(exit.stderr()).contains(report).doesNotContain("\tat ");
    }
  }

  @Test
  @SuppressWarnings("BanJNDI") // It connects to the JVM that it started.
  void theMBeansCountCalls() throws Exception {
    try (RunningJvm courier =
        Jvm.of(Courier.class).policy("{jmx: on, policies: [{name: 'a,b=*'}]}").start()) {
      ask(courier, "get " + dependency.url("/"));
      VirtualMachine target = VirtualMachine.attach("" + courier.pid());
      try (JMXConnector connector =
          JMXConnectorFactory.connect(new JMXServiceURL(target.startLocalManagementAgent()))) {
        MBeanServerConnection beans = connector.getMBeanServerConnection();
        ObjectName pattern = new ObjectName("io.seawall:type=Destination,*");
        Set<ObjectName> names =
            Eventually.gets(
                "one destination is registered",
                () -> beans.queryNames(pattern, null),
                found -> found.size() == 1);
        assertThat(beans.getAttribute(names.iterator().next(), "Calls")).isEqualTo(1L);
      } finally {
        target.detach();
      }
    }
  }
}
