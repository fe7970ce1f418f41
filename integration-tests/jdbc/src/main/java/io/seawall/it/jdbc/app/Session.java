package io.seawall.it.jdbc.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;

/** One user of one database, who makes plain JDBC calls a step at a time. */
final class Session {
  private Pool.Source source;
  private Connection connection;
  private Connection held;
  private PreparedStatement prepared;
  private ResultSet rows;
  private long started;

  /** Returns milliseconds and interrupt flag, then the type, SQLState and message of a failure. */
  String run(Step step, List<String> arguments) {
    Throwable failure = null;
    started = System.nanoTime();
    try {
      perform(step, arguments);
    } catch (Throwable e) {
      failure = e;
    }
    String outcome = (System.nanoTime() - started) / 1_000_000 + "\t" + Thread.interrupted();
    if (failure == null) {
      return outcome;
    }
    if (Boolean.getBoolean("traces")) {
      failure.printStackTrace();
    }
    String state = failure instanceof SQLException ? ((SQLException) failure).getSQLState() : null;
    String message = String.valueOf(failure.getMessage()).replaceAll("\\s+", " ");
    return String.join("\t", outcome, failure.getClass().getName(), state, message);
  }

  private void perform(Step step, List<String> arguments) throws Exception {
    switch (step) {
      case OPEN:
        Pool pool = Pool.valueOf(arguments.get(0));
        source = pool.open(arguments.get(1), arguments.get(2), arguments.get(3));
        break;
      case BORROW:
        connection = source.connector.connect();
        break;
      case HOLD:
        held = source.connector.connect();
        break;
      case RELEASE_HELD:
        held.close();
        break;
      case BEGIN:
        connection.setAutoCommit(false);
        break;
      case EXECUTE:
        try (Statement statement = connection.createStatement()) {
          statement.execute(arguments.get(0));
        }
        break;
      case QUERY:
        Statement query = connection.createStatement();
        query.setFetchSize(Integer.parseInt(arguments.get(1)));
        rows = query.executeQuery(arguments.get(0));
        rows.next();
        break;
      case READ_ROWS:
        while (rows.next()) {
          started = System.nanoTime();
        }
        break;
      case PREPARE:
        char[] text = new char[Integer.parseInt(arguments.get(1))];
        Arrays.fill(text, 'x');
        prepared = connection.prepareStatement(arguments.get(0));
        prepared.setString(1, new String(text));
        break;
      case EXECUTE_PREPARED:
        prepared.execute();
        break;
      case COMMIT:
        connection.commit();
        break;
      case ROLLBACK:
        connection.rollback();
        break;
      case CLOSE:
        connection.close();
        break;
      case CLOSE_POOL:
        source.pool.close();
        break;
    }
  }
}
