package io.seawall.it.twin.app.jdbc;

import static io.seawall.it.twin.app.Application.ask;
import static io.seawall.it.twin.app.Application.note;

import io.seawall.it.twin.app.Cue;
import io.seawall.it.twin.app.Scenario;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The words that JDBC cases are written in. Entries may repeat, and names may not. */
abstract class JdbcScenario extends Scenario {
  final Dialect dialect;
  final Source source;

  /** Unlike that of any other case on the server. */
  final String database;

  /** The arguments are the dialect, the way to connect, the URL and the database's name. */
  JdbcScenario(Random random, List<String> arguments) throws SQLException {
    super(random);
    dialect = Dialect.valueOf(arguments.get(0));
    source = Source.open(arguments.get(1), dialect, arguments.get(2));
    database = arguments.get(3);
    closeLater(source.pool());
  }

  final Connection connect() throws Exception {
    return closeLater(source.connections().call());
  }

  final Connection begin() throws Exception {
    Connection connection = connect();
    connection.setAutoCommit(false);
    return connection;
  }

  /** Runs each statement, and notes its count, its rows or its failure. */
  static void run(Connection connection, String... statements) {
    for (String sql : statements) {
      see(sql, () -> execute(connection, sql));
    }
  }

  static Object execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? rows(statement.getResultSet()) : statement.getUpdateCount();
    }
  }

  static String insert(String entry) {
    return "insert into entries values ('" + entry + "')";
  }

  final String slowInsert(String entry, long millis) {
    return marked("insert into entries select '" + entry + "' from " + dialect.slowTable(millis));
  }

  /** Lets the test find the statement among those that the server runs. */
  final String marked(String sql) {
    return sql + " /* " + database + " */";
  }

  static List<String> rows(ResultSet results) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (results.next()) {
      rows.add(results.getString(1));
    }
    return rows;
  }

  static String batch(Connection connection, String table, String... values) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("insert into " + table + " values (?)")) {
      for (String value : values) {
        insert.setString(1, value);
        insert.addBatch();
      }
      return Arrays.toString(insert.executeBatch());
    }
  }

  static String settings(Connection connection) throws SQLException {
    return "auto-commit %s, read-only %s, isolation %d, network timeout %d, valid %s"
        .formatted(
            connection.getAutoCommit(),
            connection.isReadOnly(),
            connection.getTransactionIsolation(),
            connection.getNetworkTimeout(),
            connection.isValid(10));
  }

  /** Starts a slow insert and cancels it from another thread. */
  final void cancelAnInsert(Connection connection) throws Exception {
    Statement statement = connection.createStatement();
    CountDownLatch ended = new CountDownLatch(1);
    Future<?> canceller =
        inBackground(
            () -> {
              ask(Cue.AWAIT_WORK);
              // Nothing shows when an embedded database has begun, so one cancel may be too early.
              if (dialect.isEmbedded()) {
                // SQLite keeps the transaction if a cancel meets the parser, and else rolls back.
                Thread.sleep(300);
              }
              do {
                statement.cancel();
              } while (dialect.isEmbedded() && !ended.await(100, TimeUnit.MILLISECONDS));
              return null;
            });
    String sql = slowInsert("cancelled", 20_000);
    String outcome = outcome(() -> statement.executeUpdate(sql));
    ended.countDown();
    canceller.get();
    // MySQL's driver throws either, as the server's error races with its own record of the cancel.
    note(
        "cancelled insert",
        outcome.replace(
            "MySQLQueryInterruptedException 70100 1317",
            "MySQLStatementCancelledException null 0"));
    attempt("close", statement::close);
  }
}
