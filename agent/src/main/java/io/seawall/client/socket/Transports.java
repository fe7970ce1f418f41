package io.seawall.client.socket;

import static java.util.Objects.requireNonNull;

import io.seawall.call.SocketScope;
import io.seawall.jvm.JdkInternals;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import java.net.SocketImpl;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Finds the socket that really carries a connection, for {@link SocketScope#adopt}. */
public final class Transports {
  /** Null in a JDK with TLS of its own, such as IBM's. */
  private static final @Nullable Field UNDER_TLS = underTls();

  private Transports() {}

  /** The socket over which the JDK has layered TLS, or else the given one. */
  public static Socket under(Socket socket) {
    return UNDER_TLS != null && UNDER_TLS.getDeclaringClass().isInstance(socket)
        ? (Socket) requireNonNull(JdkInternals.get(UNDER_TLS, socket))
        : socket;
  }

  /** Like {@link #under}, but for the socket of a channel it is that channel. */
  public static Closeable carrierOf(Socket socket) {
    Socket raw = under(socket);
    // Only the JDK's own adaptor has a channel, and a subclass may refuse to be asked.
    return raw.getClass().getName().equals("sun.nio.ch.SocketAdaptor") ? raw.getChannel() : raw;
  }

  public static boolean isOpen(Closeable carrier) {
    return carrier instanceof Socket
        ? !((Socket) carrier).isClosed()
        : ((SocketChannel) carrier).isOpen();
  }

  /** Closes a carrier from any thread, without blocking, and drops what it has yet to send. */
  public static void cut(Closeable carrier) {
    scopeOf(carrier).abort();
  }

  /** Like {@link #cut}, but what was written is still delivered. */
  public static void closeInOrder(Closeable carrier) {
    Socket socket =
        carrier instanceof Socket ? (Socket) carrier : ((SocketChannel) carrier).socket();
    try {
      // The application's own linger would hold the caller until the server has read it all.
      socket.setSoLinger(false, 0);
    } catch (IOException closed) {
      // Closing is all that is left to do.
    }
    scopeOf(carrier).closeInOrder();
  }

  /**
   * The kernel makes a reset of a close that leaves bytes unread. No other thread may be reading.
   */
  public static void discardReceived(Closeable carrier) {
    if (!(carrier instanceof Socket)) {
      return;
    }
    try {
      Object impl = JdkInternals.field(Socket.class, "impl").get(carrier);
      Method stream = JdkInternals.method(SocketImpl.class, "getInputStream");
      InputStream raw = (InputStream) requireNonNull(stream.invoke(impl));
      long unused = raw.skip(raw.available());
    } catch (IOException | ReflectiveOperationException closed) {
      // Nothing is left to deliver.
    }
  }

  private static SocketScope scopeOf(Closeable carrier) {
    SocketScope scope = new SocketScope();
    scope.admit(carrier, 0);
    return scope;
  }

  /** Whether a connect that is under way goes through a proxy, or may. */
  static boolean isProxied(Socket socket) {
    try {
      Object impl = JdkInternals.field(Socket.class, "impl").get(socket);
      if (impl == null) {
        return false;
      }
      Class<?> type = impl.getClass();
      // Every plain socket has this class, which names a server once it has chosen a proxy.
      return type.getName().equals("java.net.SocksSocketImpl")
          ? JdkInternals.field(type, "server").get(impl) != null
          : type.getName().equals("java.net.HttpConnectSocketImpl");
    } catch (ReflectiveOperationException unknown) {
      return true;
    }
  }

  private static @Nullable Field underTls() {
    try {
      return JdkInternals.field(
          JdkInternals.bootClass("sun.security.ssl.BaseSSLSocketImpl"), "self");
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
