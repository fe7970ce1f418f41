package io.seawall.it.jdbc.app;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.CompletableFuture;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import org.flywaydb.core.Flyway;

/**
 * Given a tool, a URL, a user and a password, runs slow migrations. With Flyway a second node waits
 * for the first one's lock.
 */
public final class Migrations {
  private Migrations() {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("flyway")) {
      CompletableFuture<Void> secondNode = CompletableFuture.runAsync(() -> flyway(args));
      flyway(args);
      secondNode.join();
      return;
    }
    try (Connection connection = DriverManager.getConnection(args[1], args[2], args[3])) {
      JdbcConnection database = new JdbcConnection(connection);
      new Liquibase("migrations/V1__slow.sql", new ClassLoaderResourceAccessor(), database)
          .update();
    }
  }

  private static void flyway(String[] args) {
    Flyway.configure()
        .dataSource(args[1], args[2], args[3])
        .locations("migrations")
        .load()
        .migrate();
  }
}
