package io.seawall.client.jdbc.connection;

import io.seawall.call.SocketScope;
import io.seawall.client.jdbc.driver.MariaDbPool;
import io.seawall.client.jdbc.driver.MySqlServer;
import io.seawall.client.jdbc.driver.Pools;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.client.jdbc.sql.SqlErrors;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.guard.Witness;
import io.seawall.guard.route.Route;
import io.seawall.policy.destination.Destination;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one of a driver's own connections. It refers to the connection only weakly, and
 * also stands for any call on it that no policy covers.
 */
public final class ConnectionState implements DriverCall {
  private static final List<String> EMBEDDED =
      Arrays.asList("jdbc:h2", "jdbc:hsqldb", "jdbc:derby", "jdbc:sqlite", "jdbc:duckdb");

  private final WeakReference<Connection> connection;
  public final Route route;
  public final SocketScope sockets;
  public final Transaction transaction;
  public final Reach reach;
  public final Vendor vendor;

  /** If not, it may have statements that were prepared before the agent was attached. */
  public final boolean seenOpening;

  /** Whether {@code close} and {@code abort} would lend it to somebody else. */
  public final boolean lentByDriver;

  /** The sockets of cancels that the application or its driver has sent. */
  public final SocketScope foreignCancels = new SocketScope();

  /** The policy of the latest execute, which may be one that is off. */
  @Nullable Guard latestMatch;

  public Sql latestSql = Sql.QUERY;

  public String latestPreparedText = "";

  /** The latest statement other than a query that was prepared on it, if there ever was one. */
  StatementNotes.@Nullable Prepared latestUnusual;

  /** Whether its last call lost the connection, so that further failures are no news. */
  public boolean lost;

  /** Whether it was lost under a policy that is enforced, so that no pool may lend it again. */
  public boolean broken;

  /** Whether a timeout has kept its session from giving something back, which bars lending too. */
  public boolean missedARelease;

  /** The sockets of a driver's cancel that was still on its way when we dropped the connection. */
  public @Nullable SocketScope lateCancel;

  /** Null unless the server was asked at the login. */
  public @Nullable MySqlServer server;

  /** Whether SQL has switched auto-commit off, which MySQL's driver goes on reporting as on. */
  public boolean autoCommitOffBySql;

  /** Whether SQLite may have ended the transaction without the driver knowing. */
  public boolean mustBeginAgain;

  /** Null unless SQLite was given a handler at the login. */
  public @Nullable AtomicBoolean cancelRequest;

  /** The thread that last began a call on it. Some applications share a connection. */
  @Nullable CallingThread lastCaller;

  private @Nullable String lastSite;
  private boolean lastSiteIsPool;

  /** How a call that ignores its cancel can be ended. */
  public enum Reach {
    SOCKET,

    /** No socket is known, which leaves the network timeout and {@code abort}. */
    API,

    /** Not at all: the database is in this process, and closing it could lose its data. */
    EMBEDDED
  }

  ConnectionState(Connection connection, Route route, SocketScope sockets, boolean seenOpening) {
    this.connection = new WeakReference<>(connection);
    this.route = route;
    this.sockets = sockets;
    this.seenOpening = seenOpening;
    vendor = Vendor.of(connection);
    lentByDriver = MariaDbPool.lends(connection);
    transaction = new Transaction(seenOpening);
    reach =
        !sockets.isEmpty()
            ? Reach.SOCKET
            : isEmbedded(route.destination) ? Reach.EMBEDDED : Reach.API;
  }

  public static boolean isEmbedded(Destination destination) {
    return destination.addresses.isEmpty() && EMBEDDED.contains(destination.scheme);
  }

  @Override
  public ConnectionState state() {
    return this;
  }

  @Override
  public @Nullable Connection connection() {
    return connection.get();
  }

  @Override
  public @Nullable Statement statement() {
    return null;
  }

  public @Nullable Guard match(@Nullable String site) {
    return route.match("", "", site);
  }

  @SuppressWarnings("ReferenceEquality") // Sites are constants.
  public boolean isCalledByPool(@Nullable String site) {
    if (site != lastSite) {
      lastSiteIsPool = Pools.owns(site);
      lastSite = site;
    }
    return lastSiteIsPool;
  }

  public void markBroken() {
    lost = true;
    broken = true;
    DamagedConnections.noteOne();
  }

  /** A call has succeeded, perhaps after the driver connected again by itself. */
  public void markSound() {
    lost = false;
    broken = false;
  }

  /** The server rolls back what a lost connection leaves, but a branch must still fail. */
  public void rollbackWasTried() {
    if (lost && transaction.branch() == null) {
      transaction.end();
    }
  }

  /** If the driver has connected again, a late cancel could hit the new session's statement. */
  public void beforeExecute(Sql sql) {
    if (lateCancel != null) {
      lateCancel.abort();
      lateCancel = null;
    }
    if (latestSql != sql) {
      latestSql = sql;
    }
  }

  /** Whether the database may keep some of this SQL's work, although it was cut short. */
  public boolean mayHaveCommitted(Sql sql, boolean failedOnServer) {
    boolean inside = transaction.isUnderWay();
    return (inside && sql.mayCommit(vendor))
        || ((!inside || transaction.isUncertain()) && sql.mayHaveTakenEffect(failedOnServer));
  }

  /** What a driver's exception says about the destination. */
  public Outcome judge(SQLException failure, Role role, Guard guard) {
    Witness witness = guard.witness();
    if (lost && witness != null) {
      witness.usedALostConnection(guard);
    }
    if (SqlErrors.blamesDestination(failure)) {
      boolean isNews = !lost;
      lost = true;
      if (guard.enforces()) {
        markBroken();
      }
      return isNews ? Outcome.FAILURE : Outcome.IGNORED;
    }
    if (role == Role.UPKEEP || lost || "08003".equals(failure.getSQLState())) {
      return Outcome.IGNORED;
    }
    return Outcome.DECLINED;
  }
}
