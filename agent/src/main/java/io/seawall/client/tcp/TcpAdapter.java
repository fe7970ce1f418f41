package io.seawall.client.tcp;

import io.seawall.client.socket.SocketWaits;
import io.seawall.client.tcp.TcpHooks.Operation;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Tells the thread's listener of each wait on a socket, and applies {@code protocol: tcp}. */
public final class TcpAdapter implements Adapter {
  private final Connects connects;

  public TcpAdapter(Routes routes) {
    connects = new Connects(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Operation operation = (Operation) invocation.operation();
    if (operation == Operation.ANNOUNCE_CONNECT) {
      connects.announced(invocation);
      return null;
    }
    Closeable carrier = Carriers.of(invocation.receiver());
    if (carrier == null) {
      return invocation.proceed();
    }
    if (operation != Operation.CONNECT
        && operation != Operation.READ
        && operation != Operation.WRITE) {
      return onTls(invocation, carrier);
    }
    return SocketWaits.listenerOf(invocation.context()) == null
        ? onSocket(invocation, carrier)
        : SocketWaits.hear(invocation.context(), carrier, () -> onSocket(invocation, carrier));
  }

  private @Nullable Object onSocket(Invocation invocation, Closeable carrier) throws Throwable {
    if (invocation.operation() == Operation.CONNECT) {
      return connects.connect(invocation, carrier);
    }
    Connection connection = Connection.BY_CARRIER.get(carrier);
    if (connection == null || !connection.isConnected || connection.isCut) {
      return invocation.proceed();
    }
    return invocation.operation() == Operation.READ
        ? Reads.ofSocket(connection, carrier, invocation)
        : Writes.toSocket(connection, carrier, invocation);
  }

  private static @Nullable Object onTls(Invocation invocation, Closeable under) throws Throwable {
    Closeable carrier = under;
    Connection connection = Connection.BY_CARRIER.get(carrier);
    if (connection == null) {
      carrier = Carriers.insideWrapper(under);
      connection = Connection.BY_CARRIER.get(carrier);
    }
    if (connection == null || connection.isCut) {
      return invocation.proceed();
    }
    try {
      return onTls(invocation, carrier, connection);
    } catch (IOException failure) {
      if (connection.isCut) {
        // Only its carrier is closed so far, and a pool would take it for sound.
        Carriers.closeQuietly(Carriers.socketOf(invocation.receiver()));
      }
      throw failure;
    }
  }

  private static @Nullable Object onTls(
      Invocation invocation, Closeable carrier, Connection connection) throws Throwable {
    switch ((Operation) invocation.operation()) {
      case BEGIN_TLS:
        if (Carriers.hasHookedStreams(invocation.receiver())) {
          connection.beginTls((Socket) invocation.receiver());
        }
        return null;
      case HANDSHAKE:
        Limits limits = connection.limits();
        return limits == null
            ? invocation.proceed()
            : new HandshakeWait(connection, carrier, limits).shakeHands(invocation);
      case END_TLS:
        return FarewellWait.await(connection, carrier, invocation);
      case READ_TLS:
        return Reads.ofApplication(connection, carrier, invocation);
      default:
        Writes.note(connection, invocation);
        return invocation.proceed();
    }
  }
}
