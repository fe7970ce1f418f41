package io.seawall.client.tcp;

import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.io.Closeable;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Decides at its connect whether a socket is for {@code protocol: tcp}. */
final class Connects {
  private final Routes routes;

  Connects(Routes routes) {
    this.routes = routes;
  }

  @Nullable Object connect(Invocation invocation, Closeable carrier) throws Throwable {
    InetSocketAddress to = addressOf(invocation, carrier);
    Connection connection = to == null ? null : adopt(invocation, carrier, to);
    if (to == null || connection == null) {
      return invocation.proceed();
    }
    Limits limits = connection.match();
    try {
      Object result =
          limits == null
              ? invocation.proceed()
              : new ConnectWait(connection, carrier, limits, to).connect(invocation);
      connection.isConnected = true;
      return result;
    } finally {
      if (!connection.isConnected) {
        Connection.BY_CARRIER.remove(carrier);
      }
      if (connection.isCut) {
        Carriers.closeQuietly(carrier);
      }
    }
  }

  /** Every connect gets here. The report lists also those that no policy can act on. */
  void announced(Invocation invocation) {
    InetSocketAddress to = addressOf(invocation, (Closeable) invocation.receiver());
    if (to == null) {
      return;
    }
    // A subclass that calls super.connect passes the prologue. Its answers can still be timed.
    Object socket = invocation.receiver();
    Connection late = socket instanceof Socket ? adopt(invocation, (Socket) socket, to) : null;
    if (late != null) {
      late.isConnected = true;
    }
    Destination server = destination(Protocol.TCP, to);
    Route route = routes.to(server);
    Policy policy = route.firstPolicy();
    if (late == null && policy != null && policy.match.namesPortOf(server) && policy.isEnforced()) {
      Log.unprotected(
          "policy '"
              + policy.name
              + "' leaves a socket to "
              + server
              + " alone, since that does not block or belongs to a client with a match of its own");
    }
    Guard guard = routes.wantsListed(server.addresses.get(0)) ? route.guard("", "", null) : null;
    if (guard != null && guard.meter != null) {
      guard.meter.called(Role.DIAL, guard.watchdog.now());
    }
  }

  /** Null if the connect is the agent's own, is not over TCP, or has been seen further out. */
  private @Nullable InetSocketAddress addressOf(Invocation invocation, Closeable carrier) {
    Object address = invocation.arguments()[0];
    boolean isNew =
        address instanceof InetSocketAddress
            && !invocation.context().worksForAgent()
            && Connection.BY_CARRIER.get(carrier) == null
            && !(carrier instanceof Socket && ((Socket) carrier).isConnected());
    return isNew ? (InetSocketAddress) address : null;
  }

  /** Null if it is left to another adapter. */
  private @Nullable Connection adopt(Invocation connect, Closeable carrier, InetSocketAddress to) {
    Opener opener = Opener.onThisThread(connect.context());
    Route route = routes.to(destination(Protocol.TCP, to));
    boolean isOurs =
        opener == Opener.JEDIS
            ? route.firstPolicy() != null
                && routes.to(destination(Protocol.REDIS, to)).firstPolicy() == null
            : opener == Opener.OTHER || opener == Opener.LDAP;
    if (!isOurs) {
      return null;
    }
    Connection connection = new Connection(routes, route, opener == Opener.LDAP);
    Connection.BY_CARRIER.put(carrier, connection);
    return connection;
  }

  private static Destination destination(Protocol protocol, InetSocketAddress to) {
    return Destination.of(protocol, to.getHostString(), to.getPort());
  }
}
