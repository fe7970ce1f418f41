package io.seawall.client.socket;

import io.seawall.call.SocketScope;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** Credits each connecting socket to the thread's innermost {@link SocketScope}. */
public final class SocketAdapter implements Adapter {
  private static final String REJECTION = "seawall: timeout: the call may not connect again";

  public SocketAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) {
    SocketScope scope = invocation.context().sockets();
    if (scope == null) {
      return null;
    }
    Object address = invocation.arguments()[0];
    int port = address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
    if (!scope.admit((Closeable) invocation.receiver(), port)) {
      if (scope.overrules()) {
        throw invocation.deliberate(new Overruled(REJECTION));
      }
      // Unchecked, since drivers that reconnect by themselves answer an IOException by trying on.
      throw invocation.deliberate(new UncheckedIOException(new SocketException(REJECTION)));
    }
    return null;
  }
}
