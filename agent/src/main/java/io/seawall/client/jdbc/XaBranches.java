package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.Transaction;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows XA branches on drivers' connections, and times a transaction manager's calls. None is
 * rejected: as in a local transaction, limits apply only to the first statement.
 */
public final class XaBranches {
  private static final int MOST_ENDED = 10_000;

  /** Kept from a branch's end until its commit or rollback, which may use another connection. */
  private static final class Ended {
    final @Nullable Guard match;
    final @Nullable Guard doomedBy;

    Ended(@Nullable Guard match, @Nullable Guard doomedBy) {
      this.match = match;
      this.doomedBy = doomedBy;
    }
  }

  private final ConnectionStates states;

  /** Bounded, since a transaction manager that crashes never completes its branches. */
  private final Map<String, Ended> ended =
      Collections.synchronizedMap(
          new LinkedHashMap<String, Ended>() {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Ended> eldest) {
              return size() > MOST_ENDED;
            }
          });

  public XaBranches(Routes routes) {
    states = new ConnectionStates(routes);
  }

  /** Null for a resource that is to be left alone, as a pool's wrapper or a message broker's. */
  public @Nullable Resource resourceOf(Invocation invocation) {
    Object resource = invocation.receiver();
    JdbcThread thread = JdbcThread.of(invocation);
    if (thread.context.worksForAgent() || !DriverClasses.include(resource)) {
      return null;
    }
    List<ConnectionState> found = new ArrayList<>(1);
    for (Connection connection : states.under(resource, thread)) {
      ConnectionState state = states.of(connection, thread);
      if (state != null && thread.isBusyOn(state)) {
        return null;
      }
      if (state != null) {
        found.add(state);
      }
    }
    return new Resource(invocation, thread, found);
  }

  /** One call on a driver's {@code XAResource}. SQL Server's has two connections. */
  public final class Resource {
    private final Invocation invocation;
    private final JdbcThread thread;
    private final List<ConnectionState> connections;

    private Resource(Invocation invocation, JdbcThread thread, List<ConnectionState> connections) {
      this.invocation = invocation;
      this.thread = thread;
      this.connections = connections;
    }

    public boolean isBroken() {
      return connections.stream().anyMatch(state -> state.broken);
    }

    public void started(String id, boolean continued) {
      if (connections.isEmpty()) {
        String type = invocation.receiver().getClass().getName();
        Log.unprotected("XA transactions through " + type + " are not protected");
      }
      connections.forEach(state -> state.transaction.startBranch(id, continued));
    }

    /** The connections no longer work for this branch. */
    public void ended(String id) {
      for (ConnectionState state : connections) {
        Transaction transaction = state.transaction;
        if (id.equals(transaction.branch())) {
          if (transaction.firstMatch() != null || transaction.doomedBy() != null) {
            Ended now = new Ended(transaction.firstMatch(), transaction.doomedBy());
            ended.merge(id, now, (before, later) -> later.doomedBy != null ? later : before);
          }
          transaction.end();
        }
      }
    }

    public void completed(String id) {
      ended.remove(id);
    }

    /** Why the branch must not commit, or null. */
    public @Nullable SQLException objection(String id) {
      Ended branch = ended.get(id);
      return branch == null || branch.doomedBy == null ? null : SqlErrors.doomed(branch.doomedBy);
    }

    /**
     * Runs the real method under the branch's policy.
     *
     * @throws SQLException if it timed out
     */
    public @Nullable Object run(@Nullable String id) throws Throwable {
      Operation operation = (Operation) invocation.operation();
      // Even with no known connection, so that no limit rejects the SQL that the driver sends.
      thread.enterLayer(operation);
      try {
        ConnectionState state = connections.isEmpty() ? null : connections.get(0);
        Connection connection = state == null ? null : state.connection();
        if (state == null || connection == null) {
          return invocation.proceed();
        }
        boolean commits = operation == Operation.XA_PREPARE || operation == Operation.XA_COMMIT;
        return new JdbcInvocation(invocation, thread, state, connection, null)
            .run(matchFor(id, state), Role.UPKEEP, commits ? OnTimeout.COMMIT : OnTimeout.WRITE);
      } finally {
        thread.leaveLayer();
      }
    }

    private @Nullable Guard matchFor(@Nullable String id, ConnectionState state) {
      Ended branch = id == null ? null : ended.get(id);
      Guard match = branch != null ? branch.match : state.transaction.firstMatch();
      return match != null ? match : state.match(null);
    }
  }
}
