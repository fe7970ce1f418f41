package io.seawall.inbound.httpserver;

import com.sun.net.httpserver.HttpExchange;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.route.Routes;
import io.seawall.inbound.InboundGuard;
import io.seawall.inbound.InboundHooks.Operation;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import org.jspecify.annotations.Nullable;

/** Meets requests to the JDK's {@code HttpServer}. */
public final class HttpServerAdapter implements Adapter {
  private final InboundGuard inboundGuard;
  private final WeakIdentityMap<Object, RequestEnd> unanswered = new WeakIdentityMap<>();

  public HttpServerAdapter(Routes routes) {
    inboundGuard = new InboundGuard(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() != Operation.HANDLE) {
      RequestEnd end = unanswered.remove(invocation.receiver());
      if (end != null) {
        end.answered(
            invocation.operation() == Operation.CLOSE ? 0 : (Integer) invocation.arguments()[0]);
      }
      return null;
    }
    HttpExchange exchange = (HttpExchange) invocation.arguments()[0];
    // The application's own exchanges, as in its tests, would never be seen to end.
    if (!inboundGuard.isWatching(invocation)
        || !exchange.getClass().getName().startsWith("sun.net.httpserver.")
        || unanswered.get(exchange) != null) {
      return invocation.proceed();
    }
    inboundGuard.handle(new HttpServerRequest(exchange, invocation, unanswered), invocation);
    return null;
  }
}
