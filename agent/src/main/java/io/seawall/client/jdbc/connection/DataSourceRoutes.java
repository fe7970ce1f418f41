package io.seawall.client.jdbc.connection;

import io.seawall.call.SocketScope;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.jdbc.driver.DataSourceType;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.driver.MariaDbPool;
import io.seawall.guard.route.Route;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the database of each data source, from its URL or from the connections that it gives. */
public final class DataSourceRoutes {
  private final ConnectionStates states;

  /** Only pools are remembered, since any other data source may lead elsewhere next time. */
  private final WeakIdentityMap<Object, Route> pools = new WeakIdentityMap<>();

  public DataSourceRoutes(ConnectionStates states) {
    this.states = states;
  }

  /** Null for a data source that has no URL and has not yet given a connection. */
  public @Nullable Route routeOf(Object source, DataSourceType type) {
    Route route = pools.get(source);
    String url = route == null ? type.urlOf(source) : null;
    if (url != null) {
      route = states.routeTo(url);
      if (type.isKnownPool) {
        pools.put(source, route);
      }
    }
    return route;
  }

  /** Learns the database of a pool with no URL from the driver's connection that it has lent. */
  public void poolGave(Object pool, Object connection, CallingThread thread) {
    List<Connection> inside = states.under(connection, thread);
    Route route = inside.isEmpty() ? null : states.routeOf(inside.get(0), thread);
    if (route != null) {
      pools.put(pool, route);
    }
  }

  /**
   * For a connection that came with no nested login or borrow, and so is either new or from an
   * unknown pool. Returns the states of the driver's connections in it that are new.
   */
  public List<ConnectionState> gave(
      Object source,
      @Nullable Route route,
      Object given,
      SocketScope sockets,
      CallingThread thread) {
    List<ConnectionState> opened = new ArrayList<>(0);
    if (!DriverClasses.include(given)) {
      // A dynamic proxy is mostly a framework's, whose source may lead elsewhere next time.
      if (route == null && !Proxy.isProxyClass(given.getClass())) {
        poolGave(source, given, thread);
      }
      return opened;
    }
    for (Connection connection : states.under(given, thread)) {
      Route to = route != null ? route : states.routeOf(connection, thread);
      if (to == null) {
        continue;
      }
      if (states.known(connection) != null) {
        pools.put(source, to);
      } else if (!sockets.isEmpty()
          || ConnectionState.isEmbedded(to.destination)
          || MariaDbPool.lends(connection)) {
        opened.add(states.opened(connection, to, sockets));
      }
    }
    return opened;
  }
}
