package io.seawall.client.socket;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnknownHostException;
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
        return lookUp(invocation, dialer);
      case REFRESH:
        return refresh(invocation, dialer);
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

  private @Nullable Object refresh(Invocation invocation, Dialer dialer) throws Throwable {
    Object cached = invocation.receiver();
    if (!StaleAnswers.wouldAskAgain(cached)) {
      return invocation.proceed();
    }
    try {
      return lookUp(invocation, dialer);
    } catch (UnknownHostException overdue) {
      if (dialer.isStopped()) {
        throw overdue;
      }
      // As the JDK does when a refresh fails.
      return StaleAnswers.addressesOf(cached);
    }
  }

  private Object lookUp(Invocation invocation, Dialer dialer) throws Throwable {
    dialer.awaitsALookUp = true;
    try {
      return askResolver(invocation, dialer);
    } finally {
      dialer.awaitsALookUp = false;
    }
  }

  private Object askResolver(Invocation invocation, Dialer dialer) throws Throwable {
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
