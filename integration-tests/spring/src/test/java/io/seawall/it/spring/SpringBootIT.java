package io.seawall.it.spring;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An unchanged Spring Boot application, whose two departments share one host and one database. */
final class SpringBootIT {
  private static final String PARTNER_KEY = "key-in-the-query-7Hq2";
  private static final String CLIENTS = "com.example.store.clients.Clients";
  private static final String SPRING_IO = "org.springframework.web.client.ResourceAccessException";

  private static final String POLICY =
      """
      policies:
        - {name: hasty, match: {path: /silent-hasty}, timeout: 30ms}
        - name: fragile
          match: {path: /unavailable-fragile}
          breaker: {consecutive-failures: 1, open: 10m}
        - {name: narrow, match: {path: /silent-narrow}, bulkhead: 1}

        - name: billing
          match: {host: 127.0.0.1, class: com.example.store.billing.**}
          timeout: 2s
        - name: catalog
          match: {host: 127.0.0.1, class: com.example.store.catalog.**}
          timeout: 30s
          retry: {attempts: 3, backoff: 10ms}
          bulkhead: 1
      """;

  @AutoClose private static Partner partner;
  @AutoClose private static Store store;
  private static Postgres postgres;
  private static String database;

  @BeforeAll
  static void start() throws Exception {
    postgres = Postgres.shared();
    database = postgres.createDatabase();
    partner = new Partner();
    store =
        new Store(
            Store.jvm(partner.url(), PARTNER_KEY, postgres.url(postgres.port(), database))
                .policy(POLICY));
  }

  @AfterEach
  void noOutputHoldsThePasswordOrAQueryString() throws Exception {
    assertThat(store.output()).contains("seawall").doesNotContain(PASSWORD, PARTNER_KEY);
  }

  @ParameterizedTest
  @CsvSource({
    "RestClient, " + SPRING_IO + ", java.net.http.HttpTimeoutException",
    "Retrofit, java.net.SocketTimeoutException, java.net.SocketTimeoutException"
  })
  void twoPackagesGetTheirOwnTimeoutsOnOneHost(String client, String thrown, String cause) {
    CompletableFuture<String> patient = store.start("catalog/" + client + "/slow");

    assertThat(store.get("billing/" + client + "/slow"))
        .startsWith(thrown)
        .containsSubsequence(cause + ": seawall: timeout", "billing");
    assertThat(patient.join()).isEqualTo("answered");
  }

  @Test
  void twoPackagesGetTheirOwnTimeoutsThroughHibernate() throws Exception {
    CompletableFuture<String> patient = store.start("catalog/JPA/4");

    assertThat(store.get("billing/JPA/60"))
        .startsWith("org.springframework.dao.QueryTimeoutException")
        .containsSubsequence("java.sql.SQLTimeoutException: seawall: timeout", "billing");
    assertThat(patient.join()).isEqualTo("slept");

    Eventually.holds("the query has ended", () -> postgres.running("pg_sleep") == 0);
    assertThat(store.get("billing/JPA/0")).isEqualTo("slept");
    assertThat(postgres.query(database, "select reference from purchase"))
        .contains("4", "0")
        .doesNotContain("60");
  }

  @ParameterizedTest
  @CsvSource({
    "RestClient, org.springframework.web.client.HttpServerErrorException$ServiceUnavailable",
    "Retrofit, retrofit2.HttpException"
  })
  void retriesOnceThroughAllLayersAndEndsWithTheFrameworksError(String client, String thrown) {
    assertThat(store.get("catalog/" + client + "/unavailable-catalog" + client)).startsWith(thrown);
    assertThat(store.get("billing/" + client + "/unavailable-billing" + client)).startsWith(thrown);

    assertThat(partner.requestsTo("unavailable-catalog" + client)).isEqualTo(3);
    assertThat(partner.requestsTo("unavailable-billing" + client)).isEqualTo(1);
  }

  /** With a limit of one, a call that was guarded in two layers would refuse itself. */
  @Test
  void aQueryTakesOnePermitThroughHibernateThePoolAndTheDriver() throws Exception {
    CompletableFuture<String> first = store.start("catalog/JPA/3");
    Eventually.holds("the query runs", () -> postgres.running("pg_sleep") == 1);

    assertThat(store.get("catalog/JPA/0.1"))
        .startsWith("org.springframework.orm.jpa.JpaSystemException")
        .containsSubsequence("java.sql.SQLTransientException: seawall: bulkhead", "catalog");
    assertThat(first.join()).isEqualTo("slept");
    assertThat(store.get("catalog/JPA/0.2")).isEqualTo("slept");
  }

  @Test
  void aStalledBodyFailsInsteadOfEndingEarly() {
    CompletableFuture<String> retrofit = store.start("billing/Retrofit/stall");

    assertThat(store.get("billing/RestClient/stall"))
        .startsWith("org.springframework.web.client.")
        .contains("java.net.http.HttpTimeoutException: seawall: timeout");
    assertThat(retrofit.join()).startsWith("java.net.SocketTimeoutException: seawall: timeout");
  }

  @Test
  void connectionsCanStillBeCastAndUnwrapped() {
    assertThat(store.get("export/direct")).isEqualTo("42 PgConnection same=true");
    assertThat(store.get("export/pooled")).isEqualTo("42 HikariProxyConnection same=true");
  }

  @Test
  void everyTimeoutArrivesAsSpringsIoError() {
    assertAThousandFailures("silent-hasty", "java.net.http.HttpTimeoutException: seawall: timeout");
  }

  /** Spring sends asynchronously, so the caller is not on the stack when the time runs out. */
  @Test
  void eachOfManyThatTimeOutTogetherNamesItsCaller() {
    List<CompletableFuture<String>> calls =
        Stream.generate(() -> store.start("billing/RestClient/silent-many")).limit(60).toList();

    assertThat(calls)
        .allSatisfy(call -> assertThat(call.join()).contains("caller: " + CLIENTS + ")"));
  }

  @Test
  void everyRefusalByAnOpenBreakerArrivesAsSpringsIoError() {
    assertThat(store.get("billing/RestClient/unavailable-fragile")).contains("503");

    assertAThousandFailures("unavailable-fragile", "java.net.ConnectException: seawall: breaker");
    assertThat(store.get("billing/Retrofit/unavailable-fragile"))
        .startsWith("java.net.ConnectException: seawall: breaker");
    assertThat(partner.requestsTo("unavailable-fragile")).isEqualTo(1);
  }

  @Test
  void everyRefusalByAFullBulkheadArrivesAsSpringsIoError() throws Exception {
    CompletableFuture<String> occupant = store.start("billing/RestClient/silent-narrow");
    Eventually.holds("the partner has the call", () -> partner.requestsTo("silent-narrow") == 1);

    assertAThousandFailures("silent-narrow", "java.net.ConnectException: seawall: bulkhead");
    assertThat(partner.requestsTo("silent-narrow")).isEqualTo(1);
    assertThat(occupant).isNotDone();
    Jvm status = Jvm.of("-jar", Jvm.AGENT_JAR.toString()).args("status", "" + store.pid());
    assertThat(String.join("\n", status.run().stdout()))
        .containsPattern("phase answer, called by " + CLIENTS + "\n +threads: pool-");
  }

  private static void assertAThousandFailures(String path, String cause) {
    assertThat(store.get("billing/RestClient/" + path + "?times=1000").lines())
        .hasSize(1000)
        .filteredOn(line -> !line.startsWith(SPRING_IO) || !line.contains(" <- " + cause))
        .isEmpty();
  }
}
