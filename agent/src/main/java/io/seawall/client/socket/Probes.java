package io.seawall.client.socket;

import io.seawall.call.ThreadContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds out whether an address accepts a connection, and closes that with nothing sent. */
interface Probes {
  int PATIENCE_MILLIS = 1000;

  /** Succeeds if the address answers, which need not be resolved. Null if it cannot be asked. */
  @Nullable CompletableFuture<?> ask(InetSocketAddress address);

  /** A login there has succeeded, or a connect has failed, so an earlier answer may lapse. */
  default void forget(InetSocketAddress address) {}

  /** One probe at a time goes to an address, however many calls wait. */
  final class OverTcp implements Probes {
    private static final int MOST_THREADS = 32;

    private final SharedWork work = new SharedWork("probe", MOST_THREADS);

    @Override
    public @Nullable CompletableFuture<?> ask(InetSocketAddress address) {
      // A probe has the agent's permissions, and the application may not have those.
      return System.getSecurityManager() != null
          ? null
          : work.join(address, () -> connect(address));
    }

    private static InetSocketAddress connect(InetSocketAddress address) throws IOException {
      ThreadContext.current().workForAgent();
      InetSocketAddress resolved =
          address.isUnresolved()
              ? new InetSocketAddress(address.getHostString(), address.getPort())
              : address;
      try (Socket socket = new Socket(Proxy.NO_PROXY)) {
        socket.connect(resolved, PATIENCE_MILLIS);
      }
      return resolved;
    }
  }
}
