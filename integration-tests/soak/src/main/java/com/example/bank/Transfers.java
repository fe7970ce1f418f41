package com.example.bank;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.SplittableRandom;

/** A write moves money between accounts in a transaction, and a read is one query. */
final class Transfers implements Client {
  /** The transaction failed before its commit. */
  static final class NotStored extends SQLException {
    private static final long serialVersionUID = 1;

    NotStored(SQLException cause) {
      super("not stored", cause);
    }
  }

  private static final String AUDIT = "select repeat(? || ';', 200), count(*) from audit";
  private static final String ENTER =
      "insert into ledger values (?, ?, ?, ?) returning repeat(id || ';', 200)";
  private static final String CREDIT =
      "update accounts set balance = balance + ? where id = ? returning id";

  private final HikariDataSource pool = new HikariDataSource();

  Transfers(String url) {
    pool.setJdbcUrl(url);
  }

  @Override
  public String exchange(int id, boolean write) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      if (!write) {
        return query(connection, AUDIT, id);
      }
      connection.setAutoCommit(false);
      String answer = transfer(connection, id);
      connection.commit();
      return answer;
    }
  }

  private static String transfer(Connection connection, int id) throws NotStored {
    SplittableRandom random = new SplittableRandom(id);
    int payer = random.nextInt(100);
    int payee = random.nextInt(100);
    int amount = 1 + random.nextInt(50);
    try {
      String answer = query(connection, ENTER, id, payer, payee, amount);
      query(connection, CREDIT, -amount, payer);
      query(connection, CREDIT, amount, payee);
      auditIfQuick(connection, id);
      return answer;
    } catch (SQLException e) {
      rollBack(connection, e);
      throw new NotStored(e);
    }
  }

  /** Careless on purpose: after a timeout PostgreSQL has lost the writes, yet this goes on. */
  private static void auditIfQuick(Connection connection, int id) throws SQLException {
    try {
      query(connection, AUDIT, id);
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

  private static String query(Connection connection, String sql, int... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setInt(i + 1, parameters[i]);
      }
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return row.getString(1);
      }
    }
  }
}
