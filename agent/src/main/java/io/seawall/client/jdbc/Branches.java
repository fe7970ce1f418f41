package io.seawall.client.jdbc;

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
 * refused; a limit meets a branch at its first statement, as it does a local transaction.
 */
public final class Branches {
  private static final int MOST_ENDED = 10_000;

  /** What a branch's statements leave for its completion, which may come on another connection. */
  private static final class Ended {
    final @Nullable Guard match;
    final @Nullable Guard doomedBy;

    Ended(@Nullable Guard match, @Nullable Guard doomedBy) {
      this.match = match;
      this.doomedBy = doomedBy;
    }
  }

  private final Links links;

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

  public Branches(Routes routes) {
    links = new Links(routes);
  }

  /** Null for a resource that is to be left alone, as a pool's wrapper or a message broker's. */
  public @Nullable Resource resourceOf(Invocation invocation) {
    Object resource = invocation.receiver();
    JdbcThread thread = JdbcThread.of(invocation);
    if (thread.isHelper || !DriverClasses.include(resource)) {
      return null;
    }
    List<Link> found = new ArrayList<>(1);
    for (Connection connection : links.under(resource, thread)) {
      Link link = links.of(connection, thread);
      if (link != null && thread.isBusyOn(link)) {
        return null;
      }
      if (link != null) {
        found.add(link);
      }
    }
    return new Resource(invocation, thread, found);
  }

  /** One call on a driver's {@code XAResource}. SQL Server's has two connections. */
  public final class Resource {
    private final Invocation invocation;
    private final JdbcThread thread;
    private final List<Link> connections;

    private Resource(Invocation invocation, JdbcThread thread, List<Link> connections) {
      this.invocation = invocation;
      this.thread = thread;
      this.connections = connections;
    }

    public boolean isBroken() {
      return connections.stream().anyMatch(link -> link.broken);
    }

    public void started(String id, boolean continued) {
      if (connections.isEmpty()) {
        String type = invocation.receiver().getClass().getName();
        Log.unprotected("XA transactions through " + type + " are not protected");
      }
      connections.forEach(link -> link.transaction.startBranch(id, continued));
    }

    /** The connections no longer work for this branch. */
    public void ended(String id) {
      for (Link link : connections) {
        Transaction transaction = link.transaction;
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
      // Also with no link, so that the statements which the driver sends are not refused.
      thread.enterLayer(operation);
      try {
        Link link = connections.isEmpty() ? null : connections.get(0);
        Connection connection = link == null ? null : link.connection();
        if (link == null || connection == null) {
          return invocation.proceed();
        }
        boolean commits = operation == Operation.XA_PREPARE || operation == Operation.XA_COMMIT;
        return new Call(invocation, thread, link, connection, null)
            .run(matchFor(id, link), Role.UPKEEP, commits ? Overdue.COMMIT : Overdue.WRITE);
      } finally {
        thread.leaveLayer();
      }
    }

    private @Nullable Guard matchFor(@Nullable String id, Link link) {
      Ended branch = id == null ? null : ended.get(id);
      Guard match = branch != null ? branch.match : link.transaction.firstMatch();
      return match != null ? match : link.match(null);
    }
  }
}
