package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.HttpThread;
import io.seawall.client.http.OpenCalls;
import io.seawall.client.socket.Dialer;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Guards {@code HttpClient.send} and {@code sendAsync}. */
public final class JdkAdapter implements Adapter {
  private final Routes routes;
  private final Shutdowns shutdowns = new Shutdowns();
  private final Field handler = JdkInternals.field(internal("MultiExchange"), "responseHandler");
  private final Field allExchanges = JdkInternals.field(internal("Exchange"), "multi");
  private final Field address = JdkInternals.field(internal("HttpConnection"), "address");
  private final Method setHeader =
      JdkInternals.method(
          internal("HttpRequestImpl"), "setSystemHeader", String.class, String.class);

  public JdkAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
  }

  static Class<?> internal(String name) throws ClassNotFoundException {
    return Class.forName("jdk.internal.net.http." + name);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    switch ((JdkHooks.Operation) invocation.operation()) {
      case SEND:
      case SEND_ASYNC:
        return send(invocation);
      case SHUTDOWN:
        return shutdowns.shutdown(invocation);
      case SHUTDOWN_NOW:
        return shutdowns.shutdownNow(invocation);
      case SEND_REQUEST:
        return sendRequest(invocation);
      case CONNECT:
        JdkAttempt connecting = attemptOf(invocation.arguments()[0]);
        return connecting == null
            ? invocation.proceed()
            : connecting.connect(
                invocation, (InetSocketAddress) address.get(invocation.receiver()));
      default:
        Object receiving = handler.get(invocation.receiver());
        if (receiving instanceof JdkAttempt) {
          notice(invocation, (JdkAttempt) receiving);
        }
        return null;
    }
  }

  private @Nullable JdkAttempt attemptOf(@Nullable Object exchange) {
    Object all = exchange == null ? null : JdkInternals.get(allExchanges, exchange);
    Object receiving = all == null ? null : JdkInternals.get(handler, all);
    return receiving instanceof JdkAttempt ? (JdkAttempt) receiving : null;
  }

  private @Nullable Object sendRequest(Invocation invocation) throws Throwable {
    JdkAttempt owner = attemptOf(invocation.receiver());
    Object response = Dialer.proceedWith(owner == null ? null : owner.dialer, invocation);
    if (owner != null) {
      owner.requestBegun();
    }
    return response;
  }

  private void notice(Invocation invocation, JdkAttempt owner) throws Throwable {
    if (invocation.operation() == JdkHooks.Operation.START_EXCHANGE) {
      owner.clientStarts(invocation.receiver());
    } else if (invocation.operation() == JdkHooks.Operation.CHECK_RESPONSE) {
      owner.checksResponse();
    } else {
      HttpRequest request = (HttpRequest) invocation.arguments()[0];
      String value = owner.startsRequest(request.uri());
      // Unlike the application's headers, the client's own are not copied to a redirect.
      if (value != null) {
        setHeader.invoke(request, requireNonNull(owner.deadline).name, value);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It goes to the application.
  private @Nullable Object send(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.arguments();
    // A decorator is guarded where it calls the real client, and so only once.
    if (!invocation.receiver().getClass().getName().equals(JdkHooks.IMPLEMENTATION)
        || arguments[0] == null
        || arguments[1] == null) {
      return invocation.proceed();
    }
    boolean blocks = invocation.operation() == JdkHooks.Operation.SEND;
    OpenCalls<JdkCall> open = shutdowns.callsOf(invocation.receiver());
    if (open != null && open.isClosing()) {
      if (blocks) {
        throw new IOException("closed");
      }
      return CompletableFuture.failedFuture(new IOException("closed"));
    }
    Guard guard = guardFor((HttpRequest) arguments[0], invocation.site());
    if (guard == null) {
      return invocation.proceed();
    }
    JdkCall call = new JdkCall(guard, invocation, open);
    return blocks ? call.callBlocking() : call.callAsynchronously();
  }

  private @Nullable Guard guardFor(HttpRequest request, @Nullable String site) {
    URI uri = request.uri();
    if (uri.getHost() == null) {
      return null;
    }
    HttpThread.beginsRequest(request.method());
    return routes
        .to(Destination.http(uri.getScheme(), uri.getHost(), uri.getPort()))
        .guard(request.method(), uri.getRawPath(), site);
  }
}
