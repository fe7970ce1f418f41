package io.seawall.client.jdbc;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.socket.SocketScope;
import io.seawall.guard.route.Route;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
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

  /** A pool with no URL shows it by the driver's connection within the one that it lends. */
  void poolGave(Object pool, Object connection, JdbcThread thread) {
    List<Connection> inside = links.under(connection, thread);
    Route route = inside.isEmpty() ? null : links.routeOf(inside.get(0), thread);
    if (route != null) {
      pools.put(pool, route);
    }
  }

  /**
   * No login or borrow within the source gave this connection: it is new, or from a pool.
   *
   * @return the links of the connections that are new
   */
  List<Link> gave(
      Object source, @Nullable Route route, Object given, SocketScope sockets, JdbcThread thread) {
    List<Link> opened = new ArrayList<>(0);
    if (!DriverClasses.include(given)) {
      // A dynamic proxy is mostly a framework's, whose source may lead elsewhere next time.
      if (route == null && !Proxy.isProxyClass(given.getClass())) {
        poolGave(source, given, thread);
      }
      return opened;
    }
    for (Connection connection : links.under(given, thread)) {
      Route to = route != null ? route : links.routeOf(connection, thread);
      if (to == null) {
        continue;
      }
      if (links.known(connection) != null) {
        pools.put(source, to);
      } else if (!sockets.isEmpty()
          || Link.isEmbedded(to.destination)
          || MariaDbPool.lends(connection)) {
        opened.add(links.opened(connection, to, sockets));
      }
    }
    return opened;
  }
}
