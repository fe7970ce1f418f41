package io.seawall.client.jdbc;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.socket.SocketScope;
import io.seawall.route.Route;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Learns where data sources lead, from what they say and from the connections that they give. */
final class Origins {
  private final Links links;

  /** Data sources that keep connections, and so cannot change where they lead. */
  private final WeakIdentityMap<Object, Route> pools = new WeakIdentityMap<>();

  Origins(Links links) {
    this.links = links;
  }

  /** Null for a data source that has yet to show it. */
  @Nullable Route routeOf(Object source, SourceType type) {
    Route route = pools.get(source);
    String url = route == null ? type.urlOf(source) : null;
    if (url != null) {
      route = links.routeTo(url);
      if (type.isKnownPool) {
        pools.put(source, route);
      }
    }
    return route;
  }

  /** A pool that was given a data source has no URL, but its connections have. */
  void poolPassedOn(Object pool, Connection connection, JdbcThread thread) {
    String url = links.urlOf(connection, thread);
    if (url != null) {
      pools.put(pool, links.routeTo(url));
    }
  }

  /** No login or borrow within the source gave this connection: it is new, or from a pool. */
  void gave(
      Object source,
      @Nullable Route route,
      Connection connection,
      SocketScope sockets,
      JdbcThread thread) {
    if ((route != null && links.isWrapper(connection))
        || Proxy.isProxyClass(connection.getClass())) {
      return;
    }
    boolean known = links.known(connection) != null;
    String url = known && route != null ? null : links.urlOf(connection, thread);
    if (url == null) {
      return;
    }
    Route to = route != null ? route : links.routeTo(url);
    if (known || links.isWrapper(connection)) {
      pools.put(source, to);
    } else if (!sockets.isEmpty() || Link.isEmbedded(to.destination)) {
      links.opened(connection, to, sockets);
    }
  }
}
