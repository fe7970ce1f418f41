package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.DamagedConnections;
import io.seawall.client.jdbc.connection.Transaction;
import io.seawall.client.jdbc.driver.Reflection;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Checks a connection as its pool takes it back: a broken one is evicted, and a doomed transaction
 * is rolled back before the next borrower gets it. The application's {@code close} is too early for
 * that, since a transaction manager commits after it.
 */
final class PoolReturns {
  private static final String BROKEN = "seawall: the connection is broken";
  private static final int C3P0_INVALID = -1;

  private final ConnectionStates states;

  PoolReturns(ConnectionStates states) {
    this.states = states;
  }

  void takeBack(Invocation invocation) throws Throwable {
    if (!DamagedConnections.everExisted()) {
      return;
    }
    Object[] arguments = invocation.arguments();
    Object entry = arguments.length == 1 ? arguments[0] : invocation.receiver();
    if (entry == null) {
      return;
    }
    JdbcThread thread = JdbcThread.of(invocation);
    for (Connection connection : states.under(entry, thread)) {
      ConnectionState state = states.known(connection);
      if (state != null && !cleans(state, thread)) {
        discard(entry, connection, state, thread);
      }
    }
  }

  private static boolean cleans(ConnectionState state, JdbcThread thread) throws Throwable {
    Transaction transaction = state.transaction;
    if (transaction.doomedBy() != null && transaction.branch() == null) {
      try {
        AgentCalls.rollBackIfDoomed(state, thread);
        transaction.end();
      } catch (SQLException failure) {
        return false;
      }
    }
    return !state.broken && !state.missedARelease;
  }

  private static void discard(
      Object entry, Connection connection, ConnectionState state, JdbcThread thread)
      throws Throwable {
    String pool = entry.getClass().getName();
    try {
      if (pool.startsWith("com.zaxxer.hikari.")) {
        Reflection.call(entry, "markEvicted");
      } else if (pool.startsWith("org.apache.tomcat.jdbc.")) {
        entry.getClass().getMethod("setDiscarded", boolean.class).invoke(entry, true);
      } else if (pool.startsWith("io.agroal.")) {
        Reflection.call(entry, "setFlushOnly");
      } else if (pool.startsWith("com.mchange.")) {
        // Its listener throws for a connection that the pool itself believes to be sound.
        Reflection.field(entry, "connection_status").setInt(entry, C3P0_INVALID);
        Reflection.call(entry, "fireConnectionErrorOccurred", new SQLException(BROKEN, "08006"));
      } else if (pool.startsWith("org.jboss.jca.")) {
        // It destroys a connection whose clean-up throws the exception that the method declares.
        Class<?> declared = entry.getClass().getMethod("cleanup").getExceptionTypes()[0];
        throw (Exception) declared.getConstructor(String.class).newInstance(BROKEN);
      } else {
        // DBCP and Druid go on to ask whether it is closed.
        thread.proceed(() -> close(connection), state);
      }
    } catch (ReflectiveOperationException fault) {
      Log.fault("a pool may lend a broken connection", fault);
    }
  }

  private static boolean close(Connection connection) {
    try {
      connection.close();
      return true;
    } catch (SQLException expected) {
      return false;
    }
  }
}
