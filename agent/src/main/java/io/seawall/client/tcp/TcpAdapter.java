package io.seawall.client.tcp;

import io.seawall.client.socket.SocketWaits;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** Tells the thread's listener of each wait on a socket. */
public final class TcpAdapter implements Adapter {
  public TcpAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Closeable carrier = Carriers.of(invocation.receiver());
    return carrier == null
        ? invocation.proceed()
        : SocketWaits.hear(invocation.context(), carrier, invocation);
  }
}
