package io.seawall.client.jdbc;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.socket.SocketScope;
import io.seawall.log.Log;
import io.seawall.policy.Address;
import io.seawall.policy.Destination;
import io.seawall.route.Route;
import io.seawall.route.Routes;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a driver's own objects from the wrappers of pools and tracers, and finds their links. */
final class Links {
  private final Routes routes;
  private final WeakIdentityMap<Connection, Link> links = new WeakIdentityMap<>();

  private final ClassValue<Layer> layers =
      new ClassValue<Layer>() {
        @Override
        protected Layer computeValue(Class<?> type) {
          return new Layer(type);
        }
      };

  private static final class Layer {
    /** Whether its class says nothing of an object, as that of a dynamic proxy, which all share. */
    final boolean proxy;

    final boolean hasFacade;
    boolean wrapper;

    Layer(Class<?> type) {
      proxy = Proxy.isProxyClass(type) || MySqlHosts.isFacade(type);
      hasFacade = MySqlHosts.hasFacade(type);
    }
  }

  Links(Routes routes) {
    this.routes = routes;
  }

  Route routeTo(@Nullable String url) {
    Destination destination = Destination.jdbc(url == null ? "" : url);
    if (!destination.recognised) {
      Log.gap("a " + destination + " URL is not understood, so it matches no host or database");
    }
    return routes.to(destination);
  }

  boolean isWrapper(Object object) {
    return layers.get(object.getClass()).wrapper;
  }

  /** Takes note that an object of this class belongs to a connection or statement that wraps. */
  void inheritLayer(Object object, Object parent) {
    Layer layer = layers.get(object.getClass());
    if (!layer.proxy && isWrapper(parent)) {
      layer.wrapper = true;
    }
  }

  /** Takes note of a connection that a driver has just made, with its login's sockets. */
  void opened(Connection connection, Route route, SocketScope login) {
    Set<Integer> ports = new HashSet<>();
    for (Address address : route.destination.addresses) {
      ports.add(address.port);
    }
    Connection facade = identityOf(connection);
    Link link = new Link(facade, route, login.narrowTo(ports), true);
    links.put(facade, link);
    if (facade.getClass().getName().startsWith("com.mysql.")) {
      // The driver's query timeout sends its cancel from a thread that it starts during an execute.
      link.sockets.giveNewThreads(link.foreignCancels);
    }
  }

  @Nullable Link known(Connection connection) {
    return links.get(identityOf(connection));
  }

  private Connection identityOf(Connection connection) {
    return layers.get(connection.getClass()).hasFacade
        ? MySqlHosts.facadeOf(connection)
        : connection;
  }

  /** Null for a wrapper. */
  @Nullable Link of(Connection connection, JdbcThread thread) {
    Link link = thread.lastLinkIfOf(connection);
    if (link == null) {
      link = find(connection, thread);
      thread.lastLink = link != null ? link : thread.lastLink;
    }
    return link;
  }

  private @Nullable Link find(Connection connection, JdbcThread thread) {
    Layer layer = layers.get(connection.getClass());
    if (layer.wrapper) {
      return null;
    }
    Link link = known(connection);
    // Within a login, an unknown connection is the one that is still being built.
    if (link != null || layer.proxy || thread.connect != null) {
      return link;
    }
    String url = urlOf(connection, thread);
    if (url == null || layer.wrapper) {
      return null;
    }
    link = new Link(connection, routeTo(url), new SocketScope().narrowTo(new HashSet<>()), false);
    links.put(connection, link);
    return link;
  }

  /** The connection of a statement that may be a driver's own. Null if it is not, or is closed. */
  @Nullable Connection connectionOf(Statement statement, JdbcThread thread) {
    Layer layer = layers.get(statement.getClass());
    if (layer.wrapper) {
      return null;
    }
    try {
      Connection connection = statement.getConnection();
      if (connection == null || (!layer.proxy && thread.lastLinkIfOf(connection) != null)) {
        return connection;
      }
      Layer parent = layers.get(connection.getClass());
      if (parent.wrapper && !layer.proxy) {
        layer.wrapper = true;
      }
      // Tomcat JDBC's statement proxies give away the driver's connection.
      return layer.proxy && !parent.proxy ? null : connection;
    } catch (SQLException | UnsupportedOperationException closed) {
      return null;
    }
  }

  /**
   * Asks a connection for its URL. A wrapper passes the question on to another connection, and is
   * known by that. Null if the connection is closed.
   */
  @Nullable String urlOf(Connection connection, JdbcThread thread) {
    int own = System.identityHashCode(connection);
    thread.lastAskedForMetadata = own;
    try {
      String url = connection.getMetaData().getURL();
      return url == null ? "" : url;
    } catch (SQLException | RuntimeException unsupportedOrClosed) {
      return isClosed(connection) ? null : "";
    } finally {
      Layer layer = layers.get(connection.getClass());
      if (thread.lastAskedForMetadata != own && !layer.proxy) {
        layer.wrapper = true;
      }
    }
  }

  private static boolean isClosed(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException | RuntimeException unusable) {
      return true;
    }
  }
}
