package io.seawall.it.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Drills;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A drill through Tomcat, Hibernate and a pool whose connections are older than the agent. */
final class DrillIT {
  /** HikariCP checks a connection that has been idle for 500 ms, and then the next one. */
  private static final long PAUSE_MILLIS = 600;

  private final List<String> confirmed = new ArrayList<>();
  private int purchases;

  @Test
  void passesAfterAttach(@TempDir Path directory) throws Exception {
    Postgres postgres = Postgres.shared();
    String database = postgres.createDatabase();
    String asStatusPrintsIt = "127.0.0.1:" + postgres.port() + "/" + database;
    Path policy = directory.resolve("policies.yaml");
    Files.writeString(policy, "policies: [{name: all, timeout: 1s, bulkhead: 10}]");
    ScheduledExecutorService user = Executors.newSingleThreadScheduledExecutor();
    try (Partner partner = new Partner();
        Store store =
            new Store(
                Store.jvm(partner.url(), Drills.TOKEN, postgres.url(postgres.port(), database))
                    .args("--spring.datasource.hikari.maximum-pool-size=3"))) {
      buy(store);
      Jvm attach = Jvm.of("-jar", Jvm.AGENT_JAR.toString(), "attach", "" + store.pid());
      assertThat(attach.args(policy.toString()).run().status()).isZero();
      Future<?> load = user.scheduleWithFixedDelay(() -> buy(store), 0, PAUSE_MILLIS, MILLISECONDS);

      Drills.Verdict verdict =
          Drills.verdictOf(
              Drills.command(store.pid(), "--destination", asStatusPrintsIt)
                  .args("--for", "6s", "--yes")
                  .start());

      verdict.is(0, "PASS", "Most threads held   1,");
      assertThat(verdict.text()).containsPattern("Incoming requests +[\\d.]+/s");
      assertThat(load).isNotDone();
      user.shutdown();
      assertThat(user.awaitTermination(1, MINUTES)).isTrue();
      assertThat(postgres.query(database, "select reference from purchase")).containsAll(confirmed);
    } finally {
      user.shutdownNow();
    }
  }

  private void buy(Store store) {
    String reference = "0.000" + ++purchases;
    if (store.get("catalog/JPA/" + reference).equals("slept")) {
      confirmed.add(reference);
    }
  }
}
