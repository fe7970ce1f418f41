package io.seawall.client.socket;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Hands the look-ups and connects of a thread to its {@link Dialer}. */
public final class DialAdapter implements Adapter {
  private static final int MOST_LOOK_UPS = 64;

  private final LookUps lookUps = new LookUps(MOST_LOOK_UPS);

  public DialAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Dialer dialer = Dialer.of(invocation.context());
    if (dialer == null) {
      // The login that started this thread has just ended.
      return invocation.proceed();
    }
    switch ((DialHooks.Operation) invocation.operation()) {
      case LOOK_UP:
        dialer.awaitsALookUp = true;
        try {
          return lookUp(invocation, dialer);
        } finally {
          dialer.awaitsALookUp = false;
        }
      case FOUND:
        dialer.order((InetAddress[]) invocation.receiver());
        return null;
      case CONNECT:
        return SocketWaits.hear(
            invocation.context(),
            Transports.carrierOf((Socket) invocation.receiver()),
            new Action() {
              @Override
              public @Nullable Object proceed() throws Throwable {
                SocketConnect.run(invocation, dialer);
                return null;
              }
            });
      case OPEN_SERVER:
        return dialer.tryEachAddress(invocation);
    }
    throw new AssertionError();
  }

  private Object lookUp(Invocation invocation, Dialer dialer) throws Throwable {
    if (!JvmResolver.isTheJdks()) {
      return requireNonNull(invocation.proceed());
    }
    Object name = invocation.receiver();
    Target real = invocation.target();
    Action elsewhere =
        new Action() {
          @Override
          public @Nullable Object proceed() throws Throwable {
            return real.invoke(name);
          }
        };
    Object found;
    try {
      found = lookUps.run(name, elsewhere, dialer);
    } catch (ExecutionException inResolver) {
      throw invocation.deliberate(requireNonNull(inResolver.getCause()));
    }
    return found != null ? found : requireNonNull(invocation.proceed());
  }
}
