package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.output;
import static io.seawall.it.rollout.Operator.replace;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.LegacyService;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The steps of docs/rollout.md, on two services that know nothing of Seawall. */
@Order(1)
@Execution(ExecutionMode.CONCURRENT) // Each test waits a minute for a report.
final class GuideIT {
  private static final int CALLS = 1200;

  @TempDir Path directory;
  @AutoClose final Dependency partner = new Dependency();
  private final Postgres postgres = Postgres.shared();

  GuideIT() throws Exception {}

  @Test
  void aSpringBootService() throws Exception {
    assertThat(output("scan", Store.JAR))
        .contains(
            "com.example.store.clients.Clients.call",
            "RestClient get",
            "Retrofit execute",
            "HikariCP");
    String database = postgres.url(postgres.port(), postgres.createDatabase());
    try (Store store =
        new Store(Store.jvm(partner.url("/"), "key", database).policy(firstFile()))) {
      // The store saves each argument as a key, so no two may be spelt alike.
      AtomicInteger serial = new AtomicInteger();
      follow(
          path -> store.get(path.endsWith("/0") ? path + "e-" + serial.incrementAndGet() : path),
          store::output,
          "com.example.store.clients.Clients",
          "catalog/RestClient/ok",
          "billing/Retrofit/ok",
          "billing/JPA/0",
          "billing/JPA/60");
    }
  }

  @Test
  void aJava8War() throws Exception {
    assertThat(output("scan", LegacyService.WAR))
        .contains(
            "com.example.legacy.billing.Billing",
            "Apache HttpClient 4 execute",
            "RestTemplate",
            "MyBatis");
    String database = postgres.url(postgres.port(), postgres.createDatabase(LegacyService.SCHEMA));
    try (LegacyService service =
        new LegacyService(LegacyService.jvm(partner.url(""), database).policy(firstFile()))) {
      follow(
          service::get,
          service.process()::stderr,
          "com.example.legacy.catalog.Catalog",
          "catalog/ok",
          "billing/ok",
          "orders/0",
          "orders/60");
    }
  }

  private Path firstFile() throws IOException {
    return Files.writeString(
        directory.resolve("policies.yaml"),
        "{mode: observe, report: " + directory.resolve("report.yaml") + "}");
  }

  private void follow(
      Function<String, String> service,
      Callable<String> log,
      String caller,
      String http,
      String otherHttp,
      String sql,
      String slowSql)
      throws Exception {
    Path report = directory.resolve("report.yaml");
    assertThat(traffic(service, http, otherHttp, sql))
        .noneMatch(answer -> answer.contains("Exception"));
    Instant ended = Instant.now();
    Eventually.patiently(
        "a fresh report",
        () -> Files.getLastModifiedTime(report).toInstant().isAfter(ended.plusMillis(500)));
    assertThat(output("status", report))
        .contains(partner.address(), caller, "Calls that matched no policy");

    String suggested = output("suggest", report);
    Files.writeString(Path.of("target", "suggested-for-" + caller + ".yaml"), suggested);
    assertThat(suggested.split("\n    timeout: \\d", -1)).as(suggested).hasSize(3);
    output("check", "--strict", Files.writeString(directory.resolve("suggested.yaml"), suggested));
    replace(directory.resolve("policies.yaml"), suggested);
    Eventually.patiently(
        "the file is reloaded", () -> log.call().matches("(?s).*reloaded .*mode enforce.*"));

    List<String> failed =
        traffic(service, http, otherHttp, sql).stream()
            .filter(answer -> answer.contains("Exception"))
            .toList();
    System.out.println(
        failed.size() + " of " + 2 * CALLS + " fresh requests failed under the suggested file");
    assertThat(failed).hasSizeLessThanOrEqualTo(2 * CALLS / 1000);
    partner.hangs = true;
    for (String hanging : List.of(http, otherHttp, slowSql)) {
      assertThat(service.apply(hanging)).contains("seawall: timeout");
    }
  }

  private static List<String> traffic(
      Function<String, String> service, String http, String otherHttp, String sql)
      throws Exception {
    List<String> paths = List.of(http, sql, otherHttp, sql);
    ExecutorService users = Executors.newFixedThreadPool(4);
    try {
      return IntStream.range(0, 2 * CALLS)
          .mapToObj(
              i -> CompletableFuture.supplyAsync(() -> service.apply(paths.get(i % 4)), users))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } finally {
      users.shutdown();
    }
  }
}
