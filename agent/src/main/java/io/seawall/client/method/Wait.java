package io.seawall.client.method;

import io.seawall.client.socket.Transports;
import io.seawall.client.tcp.Cuts;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** One wait of a named method's thread: on a socket, or in a call that can be cancelled. */
final class Wait {
  /** Stands for the port of all calls that can be cancelled. */
  static final int DATABASE = -2;

  private static final int NO_PORT = -1;

  final long began;

  /**
   * Whether it is ended only if it is stuck. A write is so, since its socket may serve others too,
   * as that of a log appender or a message broker does.
   */
  final boolean isDelicate;

  final @Nullable Closeable socket;
  private final @Nullable Runnable cancel;
  private final int connectsTo;

  // Under the thread's lock.
  @Nullable Overrun endedBy;

  /** A driver may call a named method in turn. */
  @Nullable Wait outer;

  /** The invocation is that of the socket's connect, read or write. */
  Wait(Closeable socket, @Nullable Invocation invocation, long now) {
    this.socket = socket;
    cancel = null;
    began = now;
    String operation = invocation == null ? "" : invocation.operation().name();
    isDelicate = operation.equals("WRITE");
    Object address =
        invocation != null && operation.equals("CONNECT") ? invocation.arguments()[0] : null;
    connectsTo = address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
  }

  Wait(Runnable cancel, boolean isDelicate, long now) {
    this.cancel = cancel;
    this.isDelicate = isDelicate;
    socket = null;
    connectsTo = 0;
    began = now;
  }

  /** A closed socket fails by itself. */
  boolean isEnding() {
    return endedBy != null || (socket != null && !Transports.isOpen(socket));
  }

  int port() {
    return socket == null ? DATABASE : connectsTo != 0 ? connectsTo : portOf(socket);
  }

  void end() {
    if (cancel != null) {
      cancel.run();
    } else if (socket != null) {
      Cuts.close(socket, isDelicate && port() != NO_PORT);
    }
  }

  static int portOf(Closeable socket) {
    try {
      return (socket instanceof SocketChannel ? ((SocketChannel) socket).socket() : (Socket) socket)
          .getPort();
    } catch (UnsupportedOperationException ofTheUnixDomain) {
      return NO_PORT;
    }
  }
}
