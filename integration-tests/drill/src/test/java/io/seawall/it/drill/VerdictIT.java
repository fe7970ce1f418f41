package io.seawall.it.drill;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.example.ledger.Stores;
import io.seawall.it.support.Drills;
import io.seawall.it.support.Drills.Verdict;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

/** None of these policy files asks for a report or metrics. */
final class VerdictIT {
  private static final String SOUND = "policies: [{name: all, timeout: 1s, bulkhead: 10}]";
  private static final String NO_TIMEOUT = "policies: [{name: all, bulkhead: 10}]";

  @Test
  void failsHttpWithNoTimeout() throws Exception {
    try (Api api = new Api();
        Service service = new Service(NO_TIMEOUT, "jdk=" + api.url(), "okhttp=" + api.url())) {
      Verdict verdict = service.drill(api.port(), "3s");

      verdict.is(1, "FAIL: policy 'all' has no timeout", "Most threads held   2, by 2 calls");
      assertThat(verdict.seconds("Longest wait")).isGreaterThan(2);
      assertThat(service.ask("failed")).isEmpty();
      service.hasLostAndDoubledNothing(api::entries);
    }
  }

  @Test
  void passesHttpUnderASoundPolicyAndRecoversAsFromARealStall() throws Exception {
    ScheduledExecutorService visitor = Executors.newSingleThreadScheduledExecutor();
    try (Api api = new Api();
        Api other = new Api();
        FaultProxy proxy = new FaultProxy(api.port());
        Service service =
            new Service(
                SOUND,
                "jdk=" + Api.url(proxy.port()).replace("127.0.0.1", "localhost"),
                "okhttp=" + Api.url(proxy.port()),
                "url=" + other.url())) {
      Future<?> visits = visitor.scheduleAtFixedRate(() -> visit(service), 0, 100, MILLISECONDS);

      Verdict verdict = service.drill(proxy.port(), "4s");

      verdict.is(0, "PASS", "Most threads held   2, by 2 calls");
      assertThat(verdict.text())
          .containsPattern("Incoming requests +[\\d.]+/s, 0 of \\d\\d failed")
          .containsPattern("destinations +127.0.0.1:" + other.port() + ": [\\d.]+/s, 0 of \\d+");
      assertThat(visits).isNotDone();
      assertThat(verdict.seconds("Longest wait")).isBetween(1.0, 2.0);
      assertThat(service.ask("failed").split(" ", -1)).containsExactlyInAnyOrder("jdk", "okhttp");
      recoversAlike(verdict, service, proxy);
    } finally {
      visitor.shutdownNow();
    }
  }

  @Test
  void failsPostgresWithNoTimeout() throws Exception {
    Table table = new Table(Postgres.shared());
    String writer = "hikari=" + table.url(table.server.port());
    try (Service service = new Service(NO_TIMEOUT, writer, writer)) {
      Verdict verdict = service.drill(table.server.port(), "3s");

      verdict.is(1, "FAIL: policy 'all' has no timeout", "Most threads held   2, by 2 calls");
      assertThat(service.ask("failed")).isEmpty();
      service.hasLostAndDoubledNothing(table::entries);
    }
  }

  @Test
  void passesPostgresUnderASoundPolicyAndRecoversAsFromARealStall() throws Exception {
    Table table = new Table(Postgres.shared());
    try (FaultProxy proxy = new FaultProxy(table.server.port())) {
      String writer = "hikari=" + table.url(proxy.port());
      try (Service service = new Service(SOUND, writer, writer, writer)) {
        Verdict verdict = service.drill(proxy.port(), "4s");

        verdict.is(0, "PASS", "Most threads held   3, by 3 calls");
        recoversAlike(verdict, service, proxy);
        service.hasLostAndDoubledNothing(table::entries);
      }
    }
  }

  @Test
  void failsAPoolThatStaysBrokenThoughOtherCallsSucceed() throws Exception {
    Table table = new Table(Postgres.shared());
    String url = table.url(table.server.port());
    try (Service service = new Service(SOUND, "kept=" + url, "hikari=" + url)) {
      service
          .drill(table.server.port(), "3s")
          .is(1, "FAIL: calls had not recovered", "Make the pool validate its connections");
    }
  }

  @Test
  void failsTheCallsThatNoPolicyMatchesBesideThoseThatOneDoes() throws Exception {
    String policy = "policies: [{name: some, match: {path: /timed/**}, timeout: 500ms}]";
    try (Api api = new Api();
        Service service =
            new Service(
                policy,
                "okhttp=" + api.url().replace(Drills.TOKEN, "timed"),
                "jdk=" + api.url(),
                "socket=" + api.url())) {
      Verdict verdict = service.drill(api.port(), "3s");

      verdict.is(
          1,
          "FAIL: calls to 127.0.0.1:" + api.port() + " match no policy",
          "FAIL: com.example.ledger.Stores waited on a socket");
      assertThat(verdict.text()).doesNotContain("'some'");
    }
  }

  @Test
  void failsInObserveMode() throws Exception {
    try (Api api = new Api();
        Service service = new Service("mode: observe\n" + SOUND, "okhttp=" + api.url())) {
      service.drill(api.port(), "2s").is(1, "FAIL: policy 'all' is only observed");
      assertThat(service.ask("failed")).isEmpty();
    }
  }

  private static void recoversAlike(Verdict drilled, Service service, FaultProxy proxy)
      throws Exception {
    double real = service.recoveryFromARealStall(proxy, 4000);
    System.out.println("Recovery from a real stall: " + real + " s");
    assertThat(drilled.seconds("Time to recover")).isCloseTo(real, within(1.0));
  }

  private static void visit(Service service) {
    try {
      Stores.postByHand(URI.create(Api.url(service.port)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
