package io.seawall.client.method;

import io.seawall.client.NamedField;
import io.seawall.client.socket.Transports;
import io.seawall.jvm.Privileged;
import java.io.Closeable;
import java.net.Socket;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A channel of JSch's in which a thread works. One whose work was ended must be closed, since its
 * next request would get the late answer.
 */
public final class SshChannel {
  private static final NamedField CHANNEL_OF_STREAM = new NamedField("this$0");
  private static final NamedField SESSION = new NamedField("session");
  private static final NamedField CONNECTED = new NamedField("connected");
  private static final NamedField SERVERS_NUMBER = new NamedField("recipient");
  private static final NamedField SERVERS_WINDOW = new NamedField("rwsize");
  private static final NamedField SOCKET = new NamedField("socket");

  // A session has its channels, but older versions have one static list for all sessions.
  private static final NamedField OF_SESSION = new NamedField("channels");
  private static final NamedField OF_ALL = new NamedField("pool");

  /** When the thread's work in it began. */
  final long began;

  private final Object channel;

  /** The receiver is a channel or one of its streams. */
  SshChannel(Object receiver, long began) {
    Object outer = CHANNEL_OF_STREAM.of(receiver);
    channel = outer != null ? outer : receiver;
    this.began = began;
  }

  /** For the thread whose transfer has failed. The session is well, and stays. */
  public static void closeIfWeCaused(Throwable failure, Object channel) {
    MethodThread thread = MethodThread.current();
    SshChannel timed = thread.sshChannel;
    // After its own timeout a named method closes it, and decides about the session.
    boolean isLeftToAMethod = timed != null && thread.wasStoppedSince(timed.began);
    if (!isLeftToAMethod && Exceptions.isOfOurMaking(failure)) {
      closeAlone(channel);
    }
  }

  boolean isConnected() {
    return isConnected(channel);
  }

  /** Whether the server has yet to answer the request to open it. */
  boolean isOpening() {
    return Integer.valueOf(-1).equals(SERVERS_NUMBER.of(channel));
  }

  /** Whether its session has other channels, which may be well. */
  boolean sharesItsSession() {
    Object session = SESSION.of(channel);
    Object own = OF_SESSION.of(session);
    Object all = own != null ? own : OF_ALL.of(channel);
    if (!(all instanceof Collection)) {
      return true;
    }
    for (Object other : ((Collection<?>) all).toArray()) {
      if (other != channel && SESSION.of(other) == session && isConnected(other)) {
        return true;
      }
    }
    return false;
  }

  /** Null once the session is closed. One through a jump host has none, or an unconnected dummy. */
  @Nullable Closeable socket() {
    Object socket = SOCKET.of(SESSION.of(channel));
    return socket instanceof Socket && ((Socket) socket).isConnected()
        ? Transports.carrierOf((Socket) socket)
        : null;
  }

  /** For the thread that worked in it. Applications watch the session, so that goes if it can. */
  void close() {
    Closeable socket = socket();
    if (!isConnected()) {
      return;
    }
    if (socket != null && !sharesItsSession()) {
      Transports.cut(socket);
      // The session's reader may wait for room in the channel, and would never notice the cut.
      disconnect(channel);
    } else {
      closeAlone();
    }
  }

  /** Leaves the session open. It writes to the socket, and so may block. */
  void closeAlone() {
    closeAlone(channel);
  }

  /**
   * JSch goes on sending on a closed channel while the server's window has room, and OpenSSH then
   * drops the session. No credit that is still on its way can open this window.
   */
  private static void closeAlone(Object channel) {
    synchronized (channel) {
      SERVERS_WINDOW.set(channel, Long.MIN_VALUE / 2);
    }
    disconnect(channel);
  }

  private static void disconnect(Object channel) {
    try {
      Privileged.reflect(() -> channel.getClass().getMethod("disconnect")).invoke(channel);
    } catch (ReflectiveOperationException unknownVersion) {
      // Then it stays connected, and its wait is not ended.
    }
  }

  private static boolean isConnected(@Nullable Object channel) {
    return Boolean.TRUE.equals(CONNECTED.of(channel));
  }
}
