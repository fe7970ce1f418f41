package io.seawall.client.jdbc;

import io.seawall.call.SocketScope;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Keeps the application's own query timeouts and cancels from hanging on a dead network. */
final class ApplicationTimeouts {
  private final ConnectionStates states;

  ApplicationTimeouts(ConnectionStates states) {
    this.states = states;
  }

  /**
   * pgjdbc holds a statement until the cancel of its own query timeout has ended, so that cancel's
   * socket must be closed too. Other drivers are not asked for the connection, which can block.
   */
  @Nullable Object cancel(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    boolean isPgjdbc = statement.getClass().getName().startsWith("org.postgresql.jdbc.");
    Connection connection = isPgjdbc ? states.connectionOf(statement, thread) : null;
    ConnectionState state = connection == null ? null : states.known(connection);
    if (state == null) {
      return invocation.proceed();
    }
    SocketScope outer = state.foreignCancels.enter();
    try {
      return invocation.proceed();
    } catch (UncheckedIOException connectionWasDropped) {
      // It would end the timer thread that all of the driver's statements share.
      return null;
    } finally {
      state.foreignCancels.leave(outer);
    }
  }

  /** H2 keeps the query timeout on its server, so setting or reading it is a round trip. */
  @Nullable Object queryTimeout(Invocation invocation, JdbcThread thread) throws Throwable {
    Statement statement = (Statement) invocation.receiver();
    boolean isH2 = statement.getClass().getName().startsWith("org.h2.");
    Connection connection = isH2 ? states.connectionOf(statement, thread) : null;
    ConnectionState state = connection == null ? null : states.known(connection);
    if (connection == null || state == null || thread.isBusyOn(state)) {
      return invocation.proceed();
    }
    return new JdbcInvocation(invocation, thread, state, connection, null)
        .run(state.match(invocation.site()), Role.UPKEEP, OnTimeout.WRITE);
  }
}
