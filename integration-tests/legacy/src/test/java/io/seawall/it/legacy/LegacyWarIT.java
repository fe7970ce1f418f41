package io.seawall.it.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.LegacyService;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An unchanged Java 8 war in Tomcat 9, protected by the flag alone. */
final class LegacyWarIT {
  private static final String MYBATIS = "org.apache.ibatis.exceptions.PersistenceException";
  private static final String SPRING_IO = "org.springframework.web.client.ResourceAccessException";

  /** With a limit of one, a call that was guarded in two layers would refuse itself. */
  private static final String POLICY =
      """
      policies:
        - {name: hasty, match: {path: /silent}, timeout: 100ms}
        - name: fragile
          match: {path: /fragile}
          breaker: {consecutive-failures: 1, open: 10m}
        - name: partner
          match: {protocol: http, class: com.example.legacy.**}
          timeout: 60s
          retry: {attempts: 3, backoff: 1ms, budget: off}
          bulkhead: 1
        - name: database
          match: {protocol: jdbc, class: com.example.legacy.**}
          timeout: 3s
          bulkhead: 1
      inbound:
        - {name: all, max-concurrent: 50, deadline: 100s}
      """;

  @AutoClose private static FaultServer partner;
  @AutoClose private static LegacyService service;
  private static Postgres postgres;
  private static String database;

  @BeforeAll
  static void start() throws Exception {
    postgres = Postgres.shared();
    database = postgres.createDatabase(LegacyService.SCHEMA);
    partner =
        FaultServer.start(
            exchange ->
                (switch (exchange.target()) {
                      case "/silent" -> Reply.SILENCE;
                      case "/ok" -> Reply.OK;
                      default -> Reply.status(503, "busy");
                    })
                    .serve(exchange));
    service =
        new LegacyService(
            LegacyService.jvm(partner.url(""), postgres.url(postgres.port(), database))
                // Soft references, which the JDK's caches hold, then keep no class loader.
                .options("-XX:SoftRefLRUPolicyMSPerMB=0")
                // By default each copy of the driver keeps a cleaner running for 30 s.
                .options("-Dpgjdbc.config.cleanup.thread.ttl=100")
                .policy(POLICY));
    useEveryClient();
  }

  @AfterEach
  void theAgentReportsNoFaultAndNoGap() throws Exception {
    assertThat(service.process().stderr())
        .contains("mode enforce")
        .doesNotContain("internal fault", "not protected", "cannot rewrite");
  }

  @ParameterizedTest
  @CsvSource({"catalog, " + SPRING_IO, "billing, java.net.SocketTimeoutException"})
  void aTimeoutArrivesAsTheUsualIoError(String department, String thrown) throws Exception {
    assertThat(service.get(department + "/silent"))
        .startsWith(thrown)
        .contains("java.net.SocketTimeoutException: seawall: timeout");
    Eventually.holds("the partner is idle", partner::isIdle);
  }

  @ParameterizedTest
  @CsvSource({
    "catalog, org.springframework.web.client.HttpServerErrorException$ServiceUnavailable",
    "billing, org.apache.http.client.HttpResponseException"
  })
  void retriesOnceThroughAllLayersAndEndsWithTheUsualError(String department, String thrown) {
    assertThat(service.get(department + "/busy-" + department)).startsWith(thrown);
    assertThat(requestsTo("/busy-" + department)).isEqualTo(3);
  }

  @Test
  void oneClientsFailureOpensTheBreakerForBoth() {
    assertThat(service.get("billing/fragile")).contains("503");

    assertThat(service.get("billing/fragile"))
        .startsWith("java.net.ConnectException: seawall: breaker");
    assertThat(service.get("catalog/fragile"))
        .startsWith(SPRING_IO)
        .contains("java.net.ConnectException: seawall: breaker");
    assertThat(requestsTo("/fragile")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "orders, " + MYBATIS + ", reports, org.springframework.dao.DataAccessResourceFailureException",
    "reports, org.springframework.dao.QueryTimeoutException, orders, " + MYBATIS
  })
  void aSlowStatementHoldsOnePermitUntilItIsCancelled(
      String slow, String timedOut, String other, String refused) throws Exception {
    CompletableFuture<String> first = service.start(slow + "/60");
    Eventually.holds("the query runs", () -> postgres.running("pg_sleep") == 1);

    assertThat(service.get(other + "/0.001"))
        .startsWith(refused)
        .contains("java.sql.SQLTransientException: seawall: bulkhead");
    assertThat(first.join())
        .startsWith(timedOut)
        .contains("java.sql.SQLTimeoutException: seawall: timeout");
    Eventually.holds("the query has ended", () -> postgres.running("pg_sleep") == 0);
    assertThat(postgres.query(database, "select distinct seconds from orders"))
        .containsExactly("0");
    useEveryClient();
  }

  @Test
  void twentyRedeploysLeaveNoOldClassLoader() throws Exception {
    for (int round = 0; round < 20; round++) {
      assertThat(service.get("catalog/silent")).contains("seawall: timeout");
      assertThat(service.get("billing/silent")).contains("seawall: timeout");
      assertThat(service.redeploy()).startsWith("OK");
      useEveryClient();
    }
    // One is the running application's, and one the manager's.
    long left = webLoaders();
    for (int tries = 0; left > 2 && tries < 10; tries++) {
      left = webLoaders();
    }
    assertThat(left).isEqualTo(2);
  }

  private static void useEveryClient() {
    assertThat(service.get("catalog/ok")).isEqualTo("ok");
    assertThat(service.get("billing/ok")).isEqualTo("ok");
    assertThat(service.get("orders/0")).isEqualTo("placed");
    assertThat(service.get("reports/0")).matches("\\d+ orders");
  }

  /** Counts them after a full collection. */
  private static long webLoaders() throws Exception {
    String jcmd = Jdk.of(8).tool("jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, "" + service.process().pid(), "GC.class_histogram").start();
    List<String> lines = histogram.inputReader().lines().toList();
    return lines.stream()
        .filter(line -> line.endsWith(" org.apache.catalina.loader.ParallelWebappClassLoader"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .sum();
  }

  private static long requestsTo(String path) {
    return partner.requests().stream().filter(request -> request.target().equals(path)).count();
  }
}
