package io.seawall.call;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.log.Log;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.net.SocketImpl;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLSocket;

/** A socket or channel that any thread can close without blocking. It is held weakly. */
final class RawSocket {
  final int port;
  private final WeakReference<Closeable> reference;

  RawSocket(Closeable socket, int port) {
    reference = new WeakReference<>(socket);
    this.port = port;
  }

  boolean is(Socket socket) {
    return socket.equals(reference.get());
  }

  boolean isOpen() {
    Closeable socket = reference.get();
    if (socket instanceof SocketChannel) {
      return ((SocketChannel) socket).isOpen();
    }
    return socket != null && !((Socket) socket).isClosed();
  }

  /** Returns false if the socket is gone, or cannot be closed. */
  boolean close() {
    Closeable socket = reference.get();
    if (socket == null) {
      return false;
    }
    try {
      if (socket instanceof SSLSocket) {
        // Its own close waits for a blocked writer, and can look like the end of the stream.
        Object transport = JdkInternals.field(Socket.class, "impl").get(socket);
        JdkInternals.method(SocketImpl.class, "close").invoke(transport);
      } else {
        socket.close();
      }
      return true;
    } catch (IOException | ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a socket was not closed at its timeout", fault);
      return false;
    }
  }

  /** Otherwise the kernel delivers an abandoned request when the network comes back. */
  void discardUnsentBytes() {
    Closeable socket = reference.get();
    try {
      if (socket instanceof SocketChannel) {
        ((SocketChannel) socket).setOption(StandardSocketOptions.SO_LINGER, 0);
      } else if (socket != null) {
        ((Socket) socket).setSoLinger(true, 0);
      }
    } catch (IOException | UnsupportedOperationException closedOrNotTcp) {
      // Closing is all that is left to do.
    }
  }
}
