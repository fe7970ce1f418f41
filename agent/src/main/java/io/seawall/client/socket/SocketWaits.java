package io.seawall.client.socket;

import io.seawall.call.ThreadContext;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Tells a thread's listener on which socket the thread waits, while sockets are hooked. */
public final class SocketWaits {
  private static final ThreadContext.Key<SocketWaits> KEY =
      new ThreadContext.Key<SocketWaits>() {
        @Override
        protected SocketWaits create(ThreadContext context) {
          return new SocketWaits();
        }
      };

  /** Both methods run on the thread that waits. */
  public interface Listener {
    /**
     * A blocking connect, read or write begins, unless this throws.
     *
     * @param socket a {@code Socket} or a {@code SocketChannel}; under TLS, the one that carries it
     */
    void begins(Closeable socket) throws IOException;

    /**
     * Follows each {@link #begins} that did not throw.
     *
     * @return if the listener has closed the socket, what the wait throws instead of its own
     *     failure
     */
    @Nullable IOException ends();
  }

  private @Nullable Listener listener;

  private SocketWaits() {}

  /** Returns the listener before, to be put back in a {@code finally}. */
  public static @Nullable Listener swap(ThreadContext context, @Nullable Listener next) {
    SocketWaits waits = context.get(KEY);
    Listener before = waits.listener;
    waits.listener = next;
    return before;
  }

  public static @Nullable Listener listenerOf(ThreadContext context) {
    return context.get(KEY).listener;
  }
}
