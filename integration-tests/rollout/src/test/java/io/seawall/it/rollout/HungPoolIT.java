package io.seawall.it.rollout;

import static io.seawall.it.rollout.HungPool.POOL;
import static io.seawall.it.rollout.Operator.output;
import static io.seawall.it.rollout.Operator.waiting;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Spring Boot service whose whole pool hangs on connections that the network has lost. */
final class HungPoolIT {
  private static final String CALLER = "com.example.store.clients.Clients";

  @TempDir Path directory;
  private final Postgres postgres = Postgres.shared();
  private final String name = postgres.createDatabase();

  HungPoolIT() throws Exception {}

  @Test
  void isFoundAndFreedWithNoAgentAndAlsoAfterAttach() throws Exception {
    try (FaultProxy network = new FaultProxy(postgres.port());
        StuckServer partner = StuckServer.silent("127.0.0.1");
        Store store =
            new Store(
                Store.jvm(
                    "http://" + partner.address(), "T0KEN", postgres.url(network.port(), name)))) {
      String database = "127.0.0.1:" + network.port();
      Eventually.patiently(
          "nothing looks stuck in the idle service",
          () -> output("status", store.pid()).contains("No call is seen waiting"));
      CompletableFuture<String> bystander = store.start("catalog/RestClient/slow");
      Eventually.patiently("the partner is called", () -> partner.clients.size() == 1);

      CompletableFuture<String> hung = HungPool.hang(store, network, name, "0.01337");
      CompletableFuture<String> queued = store.start("billing/JPA/0.0001");
      String status =
          Eventually.gets(
              "a call waits for the pool",
              () -> output("status", store.pid()),
              text -> text.contains("(HikariCP)"));
      assertThat(status)
          .contains("does not run in this JVM", database + " (PostgreSQL): " + POOL)
          .doesNotContain(DatabaseServer.PASSWORD, "T0KEN", "0.01337", "from purchase");
      assertThat(waiting(status, database)).contains(POOL + " waiting", "phase answer", CALLER);
      assertThat(waiting(status, "(HikariCP)")).contains("phase pool", CALLER);
      assertThat(waiting(status, "(JDK HttpClient)")).contains("answer", CALLER);
      releaseAndAsk(store, database, hung, "0.0002");
      assertThat(queued).succeedsWithin(30, SECONDS);

      hung = HungPool.hang(store, network, name, "0.02");
      Path policy =
          Files.writeString(directory.resolve("p.yaml"), "policies: [{name: all, timeout: 30s}]");
      output("attach", store.pid(), policy);
      assertThat(partner.clients).hasSize(1);
      List<CompletableFuture<String>> later =
          List.of(store.start("catalog/RestClient/slow"), store.start("catalog/Retrofit/slow"));
      Eventually.patiently("the partner is called again", () -> partner.clients.size() == 3);
      status = output("status", store.pid());
      assertThat(later).noneMatch(CompletableFuture::isDone);
      assertThat(waiting(status, partner.address())).as(status).contains(": 2 waiting");
      assertThat(waiting(status, "(JDK HttpClient)")).as(status).contains(": 1 waiting");
      assertThat(status).contains("mode enforce");
      assertThat(waiting(status, database)).contains(POOL + " waiting", "phase answer", CALLER);
      releaseAndAsk(store, database + "/any", hung, "0.0003");

      assertThat(partner.clients).hasSize(3);
      partner
          .clients
          .get(0)
          .getOutputStream()
          .write("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlate".getBytes(UTF_8));
      assertThat(bystander.get(30, SECONDS)).isEqualTo("late");
    }
  }

  private static void releaseAndAsk(
      Store store, String destination, CompletableFuture<String> hung, String seconds)
      throws Exception {
    assertThat(hung).isNotDone();
    assertThat(output("release", store.pid(), "--destination", destination, "--yes"))
        .contains("Reset " + POOL + " connections.")
        .doesNotContain(DatabaseServer.PASSWORD, "0.01337", "from purchase");
    assertThat(store.start("billing/JPA/" + seconds).get(5, SECONDS)).doesNotContain("Exception");
    assertThat(hung.get(5, SECONDS).lines())
        .hasSize(POOL)
        .allMatch(line -> line.contains("Exception"));
  }
}
