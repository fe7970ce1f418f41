package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.StatementNotes;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.OwnClasses;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Guards JDBC. A call meets a hook in every layer that it passes: the driver's layer guards it, and
 * the outermost gives the application its exception.
 */
public final class JdbcAdapter implements Adapter {
  static {
    OwnClasses.initialize(Cancellation.class, ConnectionCalls.class, SqlErrors.class);
  }

  private final Connects connects;
  private final ConnectionCalls connections;
  private final Executes executes;
  private final Results results;
  private final ApplicationTimeouts applicationTimeouts;
  private final PoolReturns returns;
  private final StatementNotes notes = new StatementNotes();

  public JdbcAdapter(Routes routes) {
    ConnectionStates states = new ConnectionStates(routes);
    connects = new Connects(states);
    connections = new ConnectionCalls(states, notes);
    executes = new Executes(states, notes);
    results = new Results(states, notes);
    applicationTimeouts = new ApplicationTimeouts(states);
    returns = new PoolReturns(states);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Operation operation = (Operation) invocation.operation();
    if (operation == Operation.BIND) {
      notes.bound(invocation.receiver(), invocation.arguments()[1]);
      return invocation.proceed();
    }
    if (operation == Operation.RETURN_TO_POOL) {
      returns.takeBack(invocation);
      return null;
    }
    JdbcThread thread = JdbcThread.of(invocation);
    if (operation == Operation.POOL_LOGS_IN) {
      Connect.poolLogsIn(thread);
      return null;
    }
    if (thread.context.worksForAgent() || answersOurQuestion(operation, invocation, thread)) {
      return invocation.proceed();
    }
    thread.enterLayer(operation);
    try {
      Object result = dispatch(operation, invocation, thread);
      thread.throwIfDeferred();
      return result;
    } catch (SQLException failure) {
      throw thread.revealIfOutermost(failure);
    } finally {
      thread.leaveLayer();
    }
  }

  /**
   * What we ask a driver can lead to a hook, which would ask again without end: MariaDB's {@code
   * isClosed} calls {@code close}. A call for metadata is still to be noticed.
   */
  private static boolean answersOurQuestion(
      Operation operation, Invocation invocation, JdbcThread thread) {
    return thread.isInACall()
        && invocation.precedesItsOuterCall()
        && operation != Operation.GET_METADATA;
  }

  private @Nullable Object dispatch(Operation operation, Invocation invocation, JdbcThread thread)
      throws Throwable {
    switch (operation) {
      case NEXT:
      case SCROLL:
      case CLOSE_ROWS:
        return results.onRows(invocation, thread);
      case MORE_RESULTS:
      case CLOSE_STATEMENT:
        return results.onStatement(invocation, thread);
      case EXECUTE:
      case EXECUTE_UPDATE:
      case EXECUTE_BATCH:
        return executes.execute(invocation, thread);
      case DESCRIBE:
        return executes.describe(invocation, thread);
      case ADD_BATCH:
      case CLEAR_BATCH:
        return executes.changeBatch(invocation, thread);
      case CANCEL:
        return applicationTimeouts.cancel(invocation, thread);
      case QUERY_TIMEOUT:
        return applicationTimeouts.queryTimeout(invocation, thread);
      case LOGIN:
        return connects.login(invocation, thread);
      case BORROW:
        return connects.borrow(invocation, thread);
      case GET_METADATA:
        thread.lastAskedForMetadata = System.identityHashCode(invocation.receiver());
        return invocation.proceed();
      default:
        return connections.call(invocation, thread);
    }
  }
}
