package io.seawall.client.jdbc.connection;

import io.seawall.call.SocketScope;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.jdbc.driver.DriverClasses;
import io.seawall.client.jdbc.driver.FieldReader;
import io.seawall.client.jdbc.driver.H2Handles;
import io.seawall.client.jdbc.driver.MariaDbPool;
import io.seawall.client.jdbc.driver.MySqlMultiHost;
import io.seawall.client.jdbc.sql.Vendor;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.jvm.HelperPools;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a driver's own objects from the wrappers of pools and tracers, and finds their states. */
public final class ConnectionStates {
  /** Wrappers can refer to each other in a ring. */
  private static final int MOST_WRAPPERS = 32;

  /** The adapters for JDBC and for XA share them. */
  private static final WeakIdentityMap<Connection, ConnectionState> STATES =
      new WeakIdentityMap<>();

  private static final ClassValue<Layer> LAYERS =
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
    final boolean h2Handle;

    /** Drivers have wrappers too, for the connections of their pooled and XA data sources. */
    boolean wrapper;

    Layer(Class<?> type) {
      proxy = Proxy.isProxyClass(type) || MySqlMultiHost.isFacade(type);
      hasFacade = MySqlMultiHost.hasFacade(type);
      h2Handle = H2Handles.isHandle(type);
    }
  }

  private final Routes routes;

  public ConnectionStates(Routes routes) {
    this.routes = routes;
  }

  /** A database gives such a connection to a trigger or function, as part of another statement. */
  public static boolean isOfARoutine(String url) {
    return url.startsWith("jdbc:default:connection") || url.equals("jdbc:columnlist:connection");
  }

  public Route routeTo(@Nullable String url) {
    Destination destination = Destination.jdbc(url == null ? "" : url);
    if (!destination.recognised) {
      Log.unprotected(destination.whatIsMissed());
    }
    return routes.to(destination);
  }

  /** Takes note of a connection that a driver has just made, with its login's sockets. */
  public ConnectionState opened(Connection connection, Route route, SocketScope login) {
    DriverClasses.learnFrom(connection);
    return add(identityOf(connection), route, login, true);
  }

  public @Nullable ConnectionState known(Connection connection) {
    return STATES.get(identityOf(connection));
  }

  /** Null for a wrapper. */
  public @Nullable ConnectionState of(Connection connection, CallingThread thread) {
    ConnectionState state = thread.lastStateIfOf(connection);
    if (state == null) {
      state = find(connection, thread);
      thread.lastState = state != null ? state : thread.lastState;
    }
    return state;
  }

  /** The connection of a statement that is a driver's own. Null if it is not, or is closed. */
  public @Nullable Connection connectionOf(Statement statement, CallingThread thread) {
    if (!DriverClasses.include(statement)) {
      return null;
    }
    Connection named;
    try {
      named = statement.getConnection();
    } catch (SQLException | UnsupportedOperationException closed) {
      return null;
    }
    if (named == null || of(named, thread) != null) {
      return named;
    }
    // Under a pooled data source, SQL Server's and Oracle's statements name the pool's handle.
    for (Object held : FieldReader.CONNECTIONS.valuesIn(statement)) {
      if (of((Connection) held, thread) != null) {
        return (Connection) held;
      }
    }
    return null;
  }

  /**
   * The driver's own connections that this object is or holds: mostly one, and none in a lazy
   * wrapper that has yet to connect.
   */
  public List<Connection> under(Object holder, CallingThread thread) {
    List<Connection> found = new ArrayList<>(1);
    List<Object> seen = new ArrayList<>();
    seen.add(holder);
    for (int i = 0; i < seen.size() && i < MOST_WRAPPERS; i++) {
      Object next = seen.get(i);
      if (next instanceof Connection && isPhysical((Connection) next, thread)) {
        addIfNew(found, identityOf((Connection) next));
        continue;
      }
      for (Object held : FieldReader.TOWARDS_CONNECTIONS.valuesIn(DriverClasses.codeOf(next))) {
        addIfNew(seen, held);
      }
    }
    return found;
  }

  /** Goes by identity, since {@code equals} would be a call on the application's object. */
  private static <T> void addIfNew(List<T> list, T element) {
    for (T earlier : list) {
      if (earlier == element) {
        return;
      }
    }
    list.add(element);
  }

  /** Where a driver's own connection leads. Null if it is closed. */
  @Nullable Route routeOf(Connection physical, CallingThread thread) {
    ConnectionState state = known(physical);
    String url = state == null ? urlOf(physical, thread) : null;
    return state != null ? state.route : url == null ? null : routeTo(url);
  }

  private boolean isPhysical(Connection connection, CallingThread thread) {
    return DriverClasses.include(connection)
        && (known(connection) != null || urlUnlessWrapper(connection, thread) != null);
  }

  private @Nullable ConnectionState find(Connection connection, CallingThread thread) {
    if (!DriverClasses.include(connection)) {
      return null;
    }
    ConnectionState state = known(connection);
    // Within a login, an unknown connection is the one that is still being built.
    if (state != null || thread.mayBeLoggingIn()) {
      return state;
    }
    String url = urlUnlessWrapper(connection, thread);
    return url == null || isOfARoutine(url)
        ? null
        : add(connection, routeTo(url), new SocketScope(), false);
  }

  private static ConnectionState add(
      Connection connection, Route route, SocketScope login, boolean isNew) {
    Set<Integer> ports = new HashSet<>();
    for (Address address : route.destination.addresses) {
      ports.add(address.port);
    }
    SocketScope own = MariaDbPool.lends(connection) ? MariaDbPool.socketOf(connection) : login;
    ConnectionState state = new ConnectionState(connection, route, own.narrowTo(ports), isNew);
    STATES.put(identityOf(connection), state);
    keepThreadsToCancel(state.reach);
    if (state.vendor == Vendor.MYSQL) {
      // The driver's query timeout sends its cancel from a thread that it starts during an execute.
      state.sockets.giveNewThreads("com.mysql.", state.foreignCancels);
    }
    return state;
  }

  private static Connection identityOf(Connection connection) {
    Layer layer = LAYERS.get(connection.getClass());
    if (layer.h2Handle) {
      return H2Handles.physicalOf(connection);
    }
    return layer.hasFacade ? MySqlMultiHost.facadeOf(connection) : connection;
  }

  private static @Nullable String urlUnlessWrapper(Connection connection, CallingThread thread) {
    Layer layer = LAYERS.get(connection.getClass());
    String url = layer.proxy || layer.wrapper ? null : urlOf(connection, thread);
    return layer.wrapper ? null : url;
  }

  /**
   * Asks a connection for its URL. A wrapper passes the question on to another connection, and is
   * known by that. Null if the connection is closed.
   */
  private static @Nullable String urlOf(Connection connection, CallingThread thread) {
    int own = System.identityHashCode(connection);
    thread.lastAskedForMetadata = own;
    try {
      String url = connection.getMetaData().getURL();
      return url == null ? "" : url;
    } catch (SQLException | RuntimeException unsupportedOrClosed) {
      return isClosed(connection) ? null : "";
    } finally {
      Layer layer = LAYERS.get(connection.getClass());
      if (thread.lastAskedForMetadata != own && !layer.proxy) {
        layer.wrapper = true;
      }
    }
  }

  public static boolean isClosed(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException | RuntimeException unusable) {
      return true;
    }
  }

  /** At the timeout the JVM may have no thread to give. */
  private static void keepThreadsToCancel(ConnectionState.Reach reach) {
    if (reach == ConnectionState.Reach.API) {
      HelperPools.SOCKETLESS_CANCELS.keepOne();
      HelperPools.ABORTS.keepOne();
    } else {
      HelperPools.CANCELS.keepOne();
    }
  }
}
