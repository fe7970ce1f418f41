package com.example.bank;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** Moves money between accounts, a transaction for each transfer. */
final class Transfers {
  static final int POOL_SIZE = 12;

  private final HikariDataSource pool = new HikariDataSource();

  Transfers(String url) {
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(POOL_SIZE);
  }

  /** Returns "done", or "failed" or "unknown" with the cause. */
  String transfer(long id, Random random) {
    int payer = random.nextInt(100);
    int payee = random.nextInt(100);
    int amount = 1 + random.nextInt(50);
    String outcome = "failed";
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      try {
        execute(connection, "insert into ledger values (?, ?, ?, ?)", id, payer, payee, amount);
        execute(
            connection, "update accounts set balance = balance - ? where id = ?", amount, payer);
        execute(
            connection, "update accounts set balance = balance + ? where id = ?", amount, payee);
        auditIfQuick(connection);
        outcome = "unknown";
        connection.commit();
        outcome = "done";
      } catch (SQLException e) {
        rollBack(connection, e);
        throw e;
      }
      return outcome;
    } catch (SQLException e) {
      return outcome + " " + Bank.describe(e);
    }
  }

  /** Careless on purpose: after a timeout PostgreSQL has lost the writes, yet this goes on. */
  private static void auditIfQuick(Connection connection) throws SQLException {
    try {
      execute(connection, "select count(*) from audit");
    } catch (SQLTimeoutException ignored) {
      // The audit is optional.
    }
  }

  private static void rollBack(Connection connection, SQLException cause) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }

  /** Takes the whole pool, then runs a slow query on all of it, and borrows as many again. */
  List<String> crowd() throws Exception {
    List<Connection> connections = new ArrayList<>();
    try {
      List<Callable<?>> queries = new ArrayList<>();
      List<Callable<?>> borrowers = new ArrayList<>();
      while (connections.size() < POOL_SIZE) {
        Connection connection = pool.getConnection();
        connections.add(connection);
        queries.add(() -> execute(connection, "select pg_sleep(0.7)"));
        borrowers.add(() -> pool.getConnection());
      }
      return List.of(Bank.admittedAtOnce(queries), Bank.admittedAtOnce(borrowers));
    } finally {
      for (Connection connection : connections) {
        connection.close();
      }
    }
  }

  private static boolean execute(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return statement.execute();
    }
  }
}
