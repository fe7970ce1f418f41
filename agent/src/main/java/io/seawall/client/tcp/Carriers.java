package io.seawall.client.tcp;

import io.seawall.client.NamedField;
import io.seawall.client.socket.Transports;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Finds the socket or channel on which a hooked method of the JDK's waits. */
final class Carriers {
  private static final NamedField SOCKET_OF_STREAM = new NamedField("socket", "parent", "this$0");

  /** Early updates of Java 8 have it. There {@code isBlocking} waits for a thread that reads. */
  private static final NamedField BLOCKING = new NamedField("blocking");

  /** TLS was rewritten in Java 11 and 8u261. Its earlier classes have no hooks. */
  private static final NamedField CONTEXT_OF_TLS = new NamedField("conContext");

  private static final NamedField WRAPPED = new NamedField("socket", "delegate");

  private Carriers() {}

  /** Null if the method does not block. */
  static @Nullable Closeable of(Object receiver) {
    if (receiver instanceof SocketChannel) {
      return isBlocking((SocketChannel) receiver) ? (SocketChannel) receiver : null;
    }
    Socket socket = socketOf(receiver);
    return socket == null ? null : Transports.carrierOf(socket);
  }

  /** The socket itself, or that of a stream. */
  static @Nullable Socket socketOf(Object receiver) {
    return (Socket) (receiver instanceof Socket ? receiver : SOCKET_OF_STREAM.of(receiver));
  }

  /** TLS may be layered over a mere wrapper, as JavaMail's is with a write timeout. */
  static Closeable insideWrapper(Closeable carrier) {
    Object inside = carrier instanceof Socket ? WRAPPED.of(carrier) : null;
    return inside instanceof Socket ? Transports.carrierOf((Socket) inside) : carrier;
  }

  static boolean hasHookedStreams(Object tlsSocket) {
    return CONTEXT_OF_TLS.of(tlsSocket) != null;
  }

  /** The close of a TLS socket ends its output first, and may then wait for the server. */
  static boolean isGivenUp(Closeable carrier) {
    return !Transports.isOpen(carrier)
        || (carrier instanceof Socket && ((Socket) carrier).isOutputShutdown());
  }

  /** For the thread that waited, since it may block. */
  static void closeQuietly(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException alreadyBroken) {
      // The caller is about to get the exception that matters.
    }
  }

  private static boolean isBlocking(SocketChannel channel) {
    Object blocking = BLOCKING.of(channel);
    return blocking instanceof Boolean ? (Boolean) blocking : channel.isBlocking();
  }
}
