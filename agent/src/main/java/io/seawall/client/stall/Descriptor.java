package io.seawall.client.stall;

import static java.util.Objects.requireNonNull;

import io.seawall.client.NamedField;
import io.seawall.jvm.JdkInternals;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of a {@code SocketImpl} or a {@code SocketChannel}. It is used past their locks
 * and hooks, so it can still be written to as its owner begins to close.
 */
final class Descriptor {
  /** The most that one {@link #send} takes. */
  static final int LARGEST_SEND = 64 * 1024;

  private static final int BOTH_WAYS = 2;
  private static final NamedField IMPL = new NamedField("impl");
  private static final NamedField FD = new NamedField("fd");
  private static final NamedField ADDRESS = new NamedField("address");
  private static final NamedField PORT = new NamedField("port");
  private static final NamedField REMOTE = new NamedField("remoteAddress");

  private final Natives natives;
  private final FileDescriptor fd;

  Descriptor(Natives natives, Object socket) {
    this.natives = natives;
    fd = (FileDescriptor) requireNonNull(FD.of(socket));
  }

  /** Up to Java 11 it is a stream that writes. */
  static Object ownerOf(Object writer) {
    return writer instanceof OutputStream ? requireNonNull(IMPL.of(writer)) : writer;
  }

  /** Null for anything but a TCP socket that has a peer. */
  static @Nullable InetSocketAddress peerOf(@Nullable Object socket) {
    if (socket instanceof SocketImpl) {
      InetAddress address = (InetAddress) ADDRESS.of(socket);
      return address == null || FD.of(socket) == null
          ? null
          : new InetSocketAddress(address, (Integer) requireNonNull(PORT.of(socket)));
    }
    Object peer = socket instanceof SocketChannel ? REMOTE.of(socket) : null;
    return peer instanceof InetSocketAddress ? (InetSocketAddress) peer : null;
  }

  static boolean isOpen(Object socket) throws IOException {
    if (socket instanceof SocketChannel) {
      return ((SocketChannel) socket).isOpen();
    }
    return socket.getClass().getName().equals("sun.nio.ch.NioSocketImpl")
        ? (Boolean) call(method("sun.nio.ch.NioSocketImpl", "isOpen"), socket)
        : !(Boolean) call(method("java.net.AbstractPlainSocketImpl", "isClosedOrPending"), socket);
  }

  static void close(Object socket) throws IOException {
    if (socket instanceof SocketChannel) {
      ((SocketChannel) socket).close();
    } else {
      call(method("java.net.SocketImpl", "close"), socket);
    }
  }

  int localPort() throws IOException {
    return ((InetSocketAddress) call(natives.localAddress, null, fd)).getPort();
  }

  /**
   * How much the kernel is sure to take without a wait. A socket is writable while a third of its
   * buffer is free, and Java reports half of the buffer's size.
   */
  int room() throws IOException {
    Object ready = call(natives.poll, null, fd, natives.writable, 0L);
    return (Integer) ready == 0
        ? 0
        : Math.min(option(StandardSocketOptions.SO_SNDBUF) / 2, LARGEST_SEND);
  }

  /** Whether a close resets the connection, and so discards what is still unsent. */
  boolean discardsOnClose() throws IOException {
    return option(StandardSocketOptions.SO_LINGER) == 0;
  }

  /** Returns how many bytes the kernel took. Even with none it throws if the socket has ended. */
  int send(byte[] bytes, int from, int count) throws IOException {
    synchronized (natives) {
      natives.buffer.duplicate().put(bytes, from, count);
      Object sent = call(natives.write, natives.dispatcher, fd, natives.address, count);
      return Math.max(0, (Integer) sent);
    }
  }

  void shutDown() throws IOException {
    call(natives.shutdown, null, fd, BOTH_WAYS);
  }

  private int option(SocketOption<Integer> name) throws IOException {
    return (Integer) call(natives.getOption, null, fd, natives.anyFamily, name);
  }

  private static Method method(String type, String name, Class<?>... parameters) {
    try {
      return JdkInternals.method(JdkInternals.bootClass(type), name, parameters);
    } catch (ReflectiveOperationException absent) {
      throw new IllegalStateException(absent);
    }
  }

  private static Object call(Method method, @Nullable Object on, Object... with)
      throws IOException {
    try {
      return method.invoke(on, with);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IllegalStateException(e);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Found before anything is held, so that a JDK which lacks one refuses the drill. */
  static final class Natives {
    private static final String NET = "sun.nio.ch.Net";

    private final Method poll = method(NET, "poll", FileDescriptor.class, int.class, long.class);
    private final Method shutdown = method(NET, "shutdown", FileDescriptor.class, int.class);
    private final Method localAddress = method(NET, "localAddress", FileDescriptor.class);
    private final Method getOption =
        method(
            NET, "getSocketOption", FileDescriptor.class, ProtocolFamily.class, SocketOption.class);
    private final Method write =
        method("sun.nio.ch.SocketDispatcher", "write", FileDescriptor.class, long.class, int.class);
    private final int writable = (Short) constant(NET, "POLLOUT");
    private final Object anyFamily = constant(NET, "UNSPEC");
    private final Object dispatcher = constant("sun.nio.ch.SocketChannelImpl", "nd");
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(LARGEST_SEND);
    private final long address = (Long) requireNonNull(ADDRESS.of(buffer));

    Natives() throws ReflectiveOperationException {}

    private static Object constant(String type, String name) throws ReflectiveOperationException {
      return JdkInternals.field(JdkInternals.bootClass(type), name).get(null);
    }
  }
}
