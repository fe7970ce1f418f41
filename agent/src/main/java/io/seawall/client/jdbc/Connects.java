package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.cancel.SqliteCancel;
import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.ConnectionStates;
import io.seawall.client.jdbc.connection.DataSourceRoutes;
import io.seawall.client.jdbc.driver.DataSourceType;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.driver.MySqlServer;
import io.seawall.client.jdbc.driver.MySqlSession;
import io.seawall.client.jdbc.driver.Pools;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Invocation;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Guards logins and borrows. */
final class Connects {
  private final ConnectionStates states;
  private final DataSourceRoutes dataSources;

  Connects(ConnectionStates states) {
    this.states = states;
    dataSources = new DataSourceRoutes(states);
  }

  @Nullable Object login(Invocation invocation, JdbcThread thread) throws Throwable {
    String url = (String) invocation.arguments()[0];
    // DriverManager offers each URL to every driver.
    Driver driver = (Driver) invocation.receiver();
    if (url == null
        || ConnectionStates.isOfARoutine(url)
        || DriverClasses.isGenerated(driver)
        || !accepts(driver, url)) {
      return invocation.proceed();
    }
    return new Request(invocation, thread, states.routeTo(url), null).run();
  }

  private static boolean accepts(Driver driver, String url) {
    try {
      return driver.acceptsURL(url);
    } catch (SQLException malformed) {
      return false;
    }
  }

  @Nullable Object borrow(Invocation invocation, JdbcThread thread) throws Throwable {
    Object source = invocation.receiver();
    DataSourceType type = DataSourceType.of(source);
    return new Request(invocation, thread, dataSources.routeOf(source, type), type).run();
  }

  /** One call of {@code connect} or {@code getConnection}. */
  final class Request {
    private final Invocation invocation;
    private final JdbcThread thread;

    /** Null for a data source that has yet to show where it leads. */
    private final @Nullable Route route;

    /** Null for a driver. */
    private final @Nullable DataSourceType source;

    Request(
        Invocation invocation,
        JdbcThread thread,
        @Nullable Route route,
        @Nullable DataSourceType source) {
      this.invocation = invocation;
      this.thread = thread;
      this.route = route;
      this.source = source;
    }

    @Nullable Object run() throws Throwable {
      Connect outer = thread.connect;
      boolean within = outer != null && outer.isMatched();
      Guard guard = within || route == null ? null : Guard.unlessOff(match(route));
      if (guard == null || (outer != null && outer.covers(guard))) {
        return connect(newConnect(null));
      }
      boolean onlyTimed =
          isPoolsOwn()
              || guard == thread.busyGuard
              || thread.hasTransactionOn(requireNonNull(route));
      Role role = onlyTimed ? Role.UPKEEP : Role.CONNECT;
      return new ConnectCall(guard, this, thread.context, role).run();
    }

    private @Nullable Guard match(Route to) {
      return to.match("", "", invocation.site());
    }

    /** A login is slow enough to afford a look at the stack; a borrow is not. */
    private boolean isPoolsOwn() {
      return source == null ? Pools.isOnThisStack() : Pools.owns(invocation.site());
    }

    /** An interrupt would close the files of an embedded database. */
    Connect newConnect(@Nullable Permit permit) {
      boolean mayInterrupt =
          (source != null && source.isKnownPool)
              || route == null
              || !ConnectionState.isEmbedded(route.destination);
      return new Connect(thread, permit, source, mayInterrupt);
    }

    @Nullable Object connect(Connect connect) throws Throwable {
      int returnedBefore = thread.connectionsReturned;
      Object given = connect.run(invocation, thread);
      if (given == null) {
        return null;
      }
      boolean isInnermost = thread.connectionsReturned++ == returnedBefore;
      if (source != null && source.isKnownPool) {
        if (route == null) {
          dataSources.poolGave(invocation.receiver(), given, thread);
        }
      } else if (isInnermost && source != null) {
        for (ConnectionState state :
            dataSources.gave(invocation.receiver(), route, given, connect.sockets, thread)) {
          prepareCancels(state, connect);
        }
      } else if (isInnermost && isNew((Connection) given, connect)) {
        ConnectionState state =
            states.opened((Connection) given, requireNonNull(route), connect.sockets);
        prepareCancels(state, connect);
      }
      return given;
    }

    /** A {@code Driver} can also stand before a pool. */
    private boolean isNew(Connection given, Connect login) {
      if (DriverClasses.isMock(given)
          || Pools.owns(DriverClasses.codeOf(given).getClass().getName())) {
        return false;
      }
      ConnectionState state = states.known(given);
      return state == null || !(state.lentByDriver || login.sockets.isEmpty());
    }

    /**
     * MySQL's must tell whether a balancer has led it to this server, and SQLite's needs a handler.
     */
    private void prepareCancels(ConnectionState state, Connect connect) throws Throwable {
      if (state.vendor != Vendor.MYSQL
          && state.vendor != Vendor.MARIADB
          && state.vendor != Vendor.SQLITE) {
        return;
      }
      // A policy for one calling class matches none of a pool's logins.
      Guard guard = connect.isEnforced() ? connect.guard() : state.route.anyEnforced();
      Connection connection = state.connection();
      if (guard == null || connection == null) {
        return;
      }
      if (state.vendor == Vendor.SQLITE) {
        state.cancelRequest = SqliteCancel.installHandler(connection);
        return;
      }
      if (state.vendor == Vendor.MARIADB) {
        MySqlSession.prepareMariaDbForAKill(connection);
      }
      try {
        AgentCalls.run(
            state,
            guard,
            thread,
            WaitPhase.CONNECT,
            () -> state.server = MySqlServer.ask(connection));
      } catch (SQLException lost) {
        Connect.closeQuietly(connection);
        throw lost;
      }
    }
  }
}
