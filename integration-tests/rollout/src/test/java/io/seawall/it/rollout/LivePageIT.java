package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.awaitAnswer;
import static io.seawall.it.rollout.Operator.fetch;
import static io.seawall.it.rollout.Operator.replace;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status page on the metrics port. */
final class LivePageIT {
  private static final String MARKUP = "<img src><b>x";

  @TempDir Path directory;
  @AutoClose final Dependency healthy = new Dependency();
  @AutoClose final Dependency hanging = new Dependency();
  private final int port = Ports.free();

  LivePageIT() throws IOException {}

  @Test
  void aBrowserFollowsAnOutageAndSeesNamesAsTextAndNoSecret() throws Exception {
    Postgres postgres = Postgres.shared();
    String database =
        "%s&user=%s&password=%s"
            .formatted(
                postgres.url(postgres.port(), postgres.createDatabase()),
                DatabaseServer.USER,
                DatabaseServer.PASSWORD);
    String policy = "{metrics: %d, policies: [{name: '%s', timeout: 5m, breaker: on}]}";
    try (RunningJvm courier =
        Jvm.of(Courier.class)
            .withJarsOf(org.postgresql.Driver.class)
            .policy(policy.formatted(port, MARKUP))
            .start()) {
      ask(courier, "get " + healthy.url("/?key=marker-query marker-token"));
      awaitAnswer(port, "/");
      try (Browser browser = new Browser("http://127.0.0.1:" + port + "/")) {
        assertThat(browser.evaluate("document.body.innerText"))
            .contains("1 call, 0 failed, 0 refused; breaker closed", MARKUP, "Count per 10 s")
            .doesNotContain("stale");
        assertThat(browser.holds("document.querySelector('.cards .calls').getBBox().height"))
            .isTrue();

        String secret = "http://user:marker-password@" + hanging.address() + "/hang?marker-query";
        ask(
            courier,
            "as " + MARKUP.replace(' ', '_') + secret + " get " + secret + " marker-token");
        ask(courier, "as clerk sql " + database + " select pg_sleep(60), 'marker-literal'");
        browser.await("document.querySelectorAll('.stuck.troubled').length == 2");
        assertThat(browser.evaluate("document.querySelector('.stuck').parentNode.innerText"))
            .containsSubsequence("Waiting calls", Courier.class.getName(), "The last ten minutes")
            .contains("<img_src><b>x", "clerk", hanging.address() + ": 1 waiting");
        assertThat(browser.evaluate("document.querySelector('.cards').lastElementChild.innerText"))
            .contains(healthy.address());
        assertThat(browser.holds("document.querySelector('img, b, img_src')")).isFalse();
        assertThat(fetch(port, "/")).doesNotContain("marker", DatabaseServer.PASSWORD);
        assertThat(fetch(port, "/metrics")).doesNotContain("clerk", "Courier");

        browser.resize(360);
        assertThat(browser.holds("document.documentElement.scrollWidth <= 360")).isTrue();

        courier.awaitExit();
        browser.await("document.body.innerText.includes('stale')");
        assertThat(browser.evaluate("document.body.innerText")).contains("clerk");
      }
    }
  }

  @Test
  void aReloadOpensItToAProxyAndSwitchesItOff() throws Exception {
    String policy = "{metrics: " + port + ", status-page: %s}";
    Path file = Files.writeString(directory.resolve("policies.yaml"), policy.formatted("local"));
    try (RunningJvm courier = Jvm.of(Courier.class).policy(file).start()) {
      awaitAnswer(port, "/");
      assertThat(statusThroughAProxy()).isEqualTo(403);
      replace(file, policy.formatted("public"));
      Eventually.patiently("it is open", () -> statusThroughAProxy() == 200);
      replace(file, policy.formatted("off"));
      Eventually.patiently("it is off", () -> statusThroughAProxy() == 404);
      assertThat(fetch(port, "/metrics")).contains("seawall_reloads_total 2");
      assertThat(courier.stderr()).doesNotContain("fault");
    }
  }

  private int statusThroughAProxy() throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/"))
            .header("X-Forwarded-For", "192.0.2.7")
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
