package io.seawall.it.rollout;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hangs all of the store's connections in the middle of a statement. */
final class HungPool {
  static final int POOL = 10;

  private HungPool() {}

  /** New connections work, as on a network that has healed. */
  static CompletableFuture<String> hang(
      Store store, FaultProxy network, String name, String seconds) throws Exception {
    Postgres postgres = Postgres.shared();
    try (Connection blocker = postgres.connect(name);
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.setQueryTimeout(30);
      statement.execute("lock table purchase");
      CompletableFuture<String> calls = store.start("billing/JPA/" + seconds + "?times=" + POOL);
      String locked = " from pg_locks where not granted and relation = 'purchase'::regclass";
      Eventually.patiently(
          "the pool is in use",
          () -> postgres.query(name, "select count(*)" + locked).equals(List.of("" + POOL)));
      network.blackHoleOpenConnections();
      // The server gives up its side, or those sessions would keep their locks.
      postgres.query(name, "select pg_terminate_backend(pid)" + locked);
      return calls;
    }
  }
}
