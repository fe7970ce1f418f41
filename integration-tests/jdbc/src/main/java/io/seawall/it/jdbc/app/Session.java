package io.seawall.it.jdbc.app;

import java.io.StringReader;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.mariadb.jdbc.Configuration;

/** One user of one database, who makes plain JDBC calls a step at a time. */
final class Session {
  private static final Map<String, Connection> SHARED = new ConcurrentHashMap<>();

  private Pool.Source source;
  private Connection connection;
  private Connection held;
  private PreparedStatement prepared;
  private ResultSet rows;
  private Savepoint savepoint;
  private GlobalTransaction global;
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
    if (failure instanceof BatchUpdateException) {
      message += " " + Arrays.toString(((BatchUpdateException) failure).getUpdateCounts());
    }
    return String.join("\t", outcome, failure.getClass().getName(), state, message);
  }

  private static String textOf(int length) {
    char[] text = new char[length];
    Arrays.fill(text, 'x');
    return new String(text);
  }

  private void perform(Step step, List<String> arguments) throws Exception {
    switch (step) {
      case OPEN:
        Pool pool = Pool.valueOf(arguments.get(0));
        source = pool.open(arguments.get(1), arguments.get(2), arguments.get(3));
        break;
      case OPEN_VENDOR:
        source = Pool.openVendor(arguments);
        break;
      case OPEN_POOLED:
        source = Pool.openPooled(arguments);
        break;
      case OPEN_CHECKING:
        source = Pool.openChecking(arguments);
        break;
      case OPEN_FULL:
        source = Pool.openFull(arguments);
        break;
      case OPEN_CHECKING_LATE:
        source = Pool.openCheckingLate(arguments);
        break;
      case OPEN_UNSEEN:
        Configuration configuration = Configuration.parse(arguments.get(0));
        source = new Pool.Source(() -> org.mariadb.jdbc.Driver.connect(configuration), () -> {});
        break;
      case AS_BILLING:
        Step inner = Step.valueOf(arguments.get(0));
        Billing.run(() -> perform(inner, arguments.subList(1, arguments.size())));
        break;
      case ENTER_REQUEST:
      case LEAVE_REQUEST:
        // These change the thread, which the application has seen to.
        break;
      case BORROW:
        connection = source.connector.connect();
        break;
      case BORROW_ON_A_VIRTUAL_THREAD:
        FutureTask<Connection> borrow = new FutureTask<>(source.connector::connect);
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, borrow);
        connection = borrow.get();
        break;
      case HOLD:
        held = source.connector.connect();
        break;
      case RELEASE_HELD:
        held.close();
        break;
      case SHARE:
        connection = SHARED.computeIfAbsent(arguments.get(0), name -> connection);
        break;
      case BEGIN:
        connection.setAutoCommit(false);
        break;
      case EXECUTE:
        try (Statement statement = connection.createStatement()) {
          statement.execute(arguments.get(0));
        }
        break;
      case EXECUTE_WITH_TIMEOUT:
        try (Statement statement = connection.createStatement()) {
          statement.setQueryTimeout(Integer.parseInt(arguments.get(1)));
          statement.execute(arguments.get(0));
        }
        break;
      case EXPECT:
        try (Statement statement = connection.createStatement();
            ResultSet row = statement.executeQuery(arguments.get(0))) {
          String value = row.next() ? row.getString(1) : "no row";
          if (!arguments.get(1).equals(value)) {
            throw new IllegalStateException("got " + value);
          }
        }
        break;
      case BATCH:
        try (Statement statement = connection.createStatement()) {
          for (String sql : arguments) {
            statement.addBatch(sql);
          }
          statement.executeBatch();
        }
        break;
      case DESCRIBE:
        try (PreparedStatement statement = connection.prepareStatement(arguments.get(0))) {
          statement.getParameterMetaData();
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
      case QUERY_LAST:
        Statement scrolling =
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        scrolling.setFetchSize(Integer.parseInt(arguments.get(1)));
        rows = scrolling.executeQuery(arguments.get(0));
        started = System.nanoTime();
        rows.last();
        break;
      case PREPARE:
        prepared = connection.prepareStatement(arguments.get(0));
        prepared.setString(1, textOf(Integer.parseInt(arguments.get(1))));
        break;
      case EXECUTE_PREPARED:
        prepared.execute();
        break;
      case PREPARE_STREAM:
        int length = Integer.parseInt(arguments.get(1));
        prepared = connection.prepareStatement(arguments.get(0));
        prepared.setCharacterStream(1, new StringReader(textOf(length)), length);
        break;
      case EXECUTE_AS_PREPARED:
        try (PreparedStatement statement = connection.prepareStatement(arguments.get(0))) {
          statement.execute();
        }
        break;
      case ADD_BATCH:
        prepared.addBatch();
        break;
      case EXECUTE_BATCH:
        prepared.executeBatch();
        break;
      case READ_ROWS_SLOWLY:
        while (rows.next()) {
          Thread.sleep(Long.parseLong(arguments.get(0)));
        }
        break;
      case CLOSE_ROWS:
        rows.close();
        break;
      case VALIDATE:
        if (!connection.isValid(0)) {
          throw new IllegalStateException("not valid");
        }
        break;
      case READ_ONLY:
        connection.setReadOnly(Boolean.parseBoolean(arguments.get(0)));
        break;
      case SERIALIZABLE:
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        break;
      case SAVEPOINT:
        savepoint = connection.setSavepoint();
        break;
      case ROLLBACK_TO_SAVEPOINT:
        connection.rollback(savepoint);
        break;
      case AUTO_COMMIT:
        connection.setAutoCommit(true);
        break;
      case COMMIT:
        connection.commit();
        break;
      case ROLLBACK:
        connection.rollback();
        break;
      case GLOBAL_BEGIN:
        global = new GlobalTransaction();
        source = new Pool.Source(global::firstBranch, global);
        break;
      case ENLIST:
        connection = global.enlist(arguments);
        break;
      case USE_FIRST_BRANCH:
        connection = global.firstBranch();
        break;
      case GLOBAL_COMMIT:
        global.commit();
        break;
      case GLOBAL_ROLLBACK:
        global.rollBack();
        break;
      case RECOVER:
        global.recover();
        break;
      case CLOSE:
        connection.close();
        break;
      case CLOSE_POOL:
        // pgjdbc logs a warning when it finds a connection that was left open.
        try {
          if (connection != null) {
            connection.close();
          }
        } finally {
          source.pool.close();
        }
        break;
    }
  }
}
