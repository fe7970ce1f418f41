package io.seawall.client.socket;

import io.seawall.call.ThreadContext;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells a thread's listener on which socket the thread waits, while sockets are hooked.
 *
 * <p>It hears each connect, read and write of a blocking socket or channel, whoever opened that and
 * when. That includes the sockets of an inner HTTP, JDBC or Redis call that matches no policy, is
 * only observed or has no timeout, and those under {@code protocol: tcp}. TLS is heard as the reads
 * and writes of its carrier, also in the handshake. Waits do not nest.
 *
 * <p>It hears nothing while the thread is inside an attempt that an enforced timeout or deadline
 * will end, or reads the body or rows of one: that adapter knows a gentler way, such as a cancel.
 * So an attempt that listens must {@link #swap} its listener in within its own {@code send}. Nor
 * does it hear look-ups, accepts, selectors or channels that do not block.
 */
public final class SocketWaits {
  /** Both methods run on the thread that waits. */
  public interface Listener {
    /**
     * A blocking connect, read or write begins, unless this throws.
     *
     * @param socket a {@code Socket} or a {@code SocketChannel}; under TLS, the one that carries
     *     it. That may be the {@code SSLSocket} itself, so close it by {@link Transports#cut}.
     */
    void begins(Closeable socket) throws IOException;

    /**
     * Follows each {@link #begins} that did not throw.
     *
     * @return if the listener has closed the socket, what the wait throws instead of its own
     *     failure or result
     */
    @Nullable IOException ends();
  }

  private SocketWaits() {}

  /** Returns the listener before, to be put back in a {@code finally}. */
  public static @Nullable Listener swap(ThreadContext context, @Nullable Listener next) {
    return (Listener) context.swapSocketListener(next);
  }

  public static @Nullable Listener listenerOf(ThreadContext context) {
    return (Listener) context.socketListener();
  }

  /** Runs one wait on the socket. */
  public static @Nullable Object hear(ThreadContext context, Closeable socket, Action wait)
      throws Throwable {
    Listener listener = listenerOf(context);
    if (listener == null) {
      return wait.proceed();
    }
    listener.begins(socket);
    swap(context, null);
    Object result = null;
    Throwable failure = null;
    try {
      result = wait.proceed();
    } catch (Throwable thrown) {
      failure = thrown;
    }
    swap(context, listener);
    // A socket that was closed under a read can also look like the end of the stream.
    IOException instead = listener.ends();
    if (instead != null || failure != null) {
      throw instead != null ? instead : failure;
    }
    return result;
  }
}
