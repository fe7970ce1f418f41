package io.seawall.client.redis.jedis;

import static java.util.Objects.requireNonNull;

import io.seawall.client.NamedField;
import io.seawall.client.socket.Transports;
import io.seawall.jvm.JdkInternals;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** The private parts of Jedis, in all its versions. */
final class Internals {
  private static final int MOST_HOPS = 6;

  /** Each leads a step from a pool or a connection towards the object that has its address. */
  private final NamedField inner =
      new NamedField(
          "hostAndPort",
          "jedisSocketFactory",
          "socketFactory",
          "connectionBuilder",
          "internalPool",
          "factory");

  private final NamedField host = new NamedField("host");
  private final NamedField port = new NamedField("port");
  private final NamedField tls = new NamedField("ssl");
  private final NamedField tlsOptions = new NamedField("sslOptions");
  private final NamedField wrapped = new NamedField("actual");
  private final NamedField unread = new NamedField("pipelinedCommands");
  private final Field socket = JdkInternals.field(Connection.class, "socket");
  private final Field broken = JdkInternals.field(Connection.class, "broken");
  private final Field output = JdkInternals.field(Connection.class, "outputStream");
  private final Method read =
      JdkInternals.method(Connection.class, "readProtocolWithCheckingBroken");

  Internals() throws ReflectiveOperationException {}

  /**
   * The server that a pool or a connection is set up for. Null with a socket factory of its own.
   */
  @Nullable Destination serverOf(Object holder) {
    Object at = holder;
    for (int hops = 0; at != null && hops < MOST_HOPS; hops++) {
      Object name = host.of(at);
      Object number = name == null ? null : port.of(at);
      if (name instanceof String && number instanceof Integer) {
        return Destination.of(Protocol.REDIS, (String) name, (Integer) number);
      }
      at = at instanceof AtomicReference ? ((AtomicReference<?>) at).get() : inner.of(at);
    }
    return null;
  }

  boolean usesTls(Connection connection) {
    if (socketOf(connection) instanceof SSLSocket) {
      return true;
    }
    Object at = connection;
    for (int hops = 0; at != null && hops < MOST_HOPS; hops++) {
      if (Boolean.TRUE.equals(tls.of(at)) || tlsOptions.of(at) != null) {
        return true;
      }
      at = inner.of(at);
    }
    return false;
  }

  /** Null for a Unix socket. */
  static @Nullable Destination peerOf(@Nullable Socket socket) {
    SocketAddress peer = socket == null ? null : socket.getRemoteSocketAddress();
    if (!(peer instanceof InetSocketAddress) || ((InetSocketAddress) peer).getPort() == 0) {
      return null;
    }
    InetSocketAddress address = (InetSocketAddress) peer;
    return Destination.of(Protocol.REDIS, address.getHostString(), address.getPort());
  }

  @Nullable Socket socketOf(Connection connection) {
    return (Socket) JdkInternals.get(socket, connection);
  }

  /** The socket under TLS, which later versions wrap once more. */
  Socket carrierOf(Socket given) {
    if (!(given instanceof SSLSocket)) {
      return given;
    }
    Object actual = wrapped.of(given);
    return Transports.under(actual instanceof Socket ? (Socket) actual : given);
  }

  /** A pool drops a connection that comes back broken. */
  void markBroken(Connection connection) {
    JdkInternals.set(broken, connection, true);
  }

  /** Before 4.0, a connect leaves the marks of the last socket. */
  void readyForANewSocket(Connection connection) {
    JdkInternals.set(broken, connection, false);
    unread.set(connection, 0);
  }

  /** Runs a command of our own, already encoded, on a connection that awaits no reply. */
  void run(Connection connection, byte[] command) throws Throwable {
    try {
      OutputStream out = (OutputStream) requireNonNull(JdkInternals.get(output, connection));
      out.write(command);
      out.flush();
      read.invoke(connection);
    } catch (IOException failure) {
      markBroken(connection);
      throw new JedisConnectionException(failure);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
