package io.seawall.client.jdbc;

import io.seawall.client.socket.SocketScope;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Role;
import io.seawall.policy.Destination;
import io.seawall.route.Route;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one of a driver's own connections. It refers to the connection only weakly, and
 * also stands for any work on it that no policy covers.
 */
final class Link implements Work {
  private static final List<String> EMBEDDED =
      Arrays.asList("jdbc:h2", "jdbc:hsqldb", "jdbc:derby", "jdbc:sqlite", "jdbc:duckdb");

  private final WeakReference<Connection> connection;
  final Route route;
  final SocketScope sockets;
  final Transaction transaction;
  final Reach reach;

  /** The sockets of cancels that the application or its driver has sent. */
  final SocketScope foreignCancels = new SocketScope();

  /** The policy of the latest execute, which may be one that is off. */
  @Nullable Guard latestMatch;

  /** Whether a statement that begins or ends a transaction was ever prepared on it. */
  boolean preparedControl;

  /** Whether its last call lost the connection, so that further failures are no news. */
  boolean lost;

  /** Whether a batch was given SQL that opens a transaction. */
  boolean batchBegins;

  private @Nullable String lastSite;
  private boolean lastSiteIsPool;

  /** How a call that ignores its cancel can be ended. */
  enum Reach {
    SOCKET,

    /** No socket is known, which leaves the network timeout and {@code abort}. */
    API,

    /** Not at all: the database is in this process, and closing it could lose its data. */
    EMBEDDED
  }

  Link(Connection connection, Route route, SocketScope sockets, boolean seenOpening) {
    this.connection = new WeakReference<>(connection);
    this.route = route;
    this.sockets = sockets;
    transaction = new Transaction(seenOpening);
    reach =
        !sockets.isEmpty()
            ? Reach.SOCKET
            : isEmbedded(route.destination) ? Reach.EMBEDDED : Reach.API;
  }

  static boolean isEmbedded(Destination destination) {
    return destination.addresses.isEmpty() && EMBEDDED.contains(destination.scheme);
  }

  @Override
  public Link link() {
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

  @Nullable Guard match(@Nullable String site) {
    return route.match("", "", site);
  }

  @SuppressWarnings("ReferenceEquality") // Sites are constants.
  boolean isCalledByPool(@Nullable String site) {
    if (site != lastSite) {
      lastSiteIsPool = Pools.owns(site);
      lastSite = site;
    }
    return lastSiteIsPool;
  }

  /** What a driver's exception says about the destination. */
  Outcome judge(SQLException failure, Role role) {
    if (SqlErrors.blamesDestination(failure)) {
      boolean isNews = !lost;
      lost = true;
      return isNews ? Outcome.FAILURE : Outcome.IGNORED;
    }
    if (role == Role.UPKEEP || lost || "08003".equals(failure.getSQLState())) {
      return Outcome.IGNORED;
    }
    return Outcome.DECLINED;
  }
}
