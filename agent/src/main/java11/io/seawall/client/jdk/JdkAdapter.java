package io.seawall.client.jdk;

import io.seawall.guard.Guard;
import io.seawall.hook.Adapter;
import io.seawall.hook.Invocation;
import io.seawall.policy.Destination;
import io.seawall.route.Routes;
import java.net.URI;
import java.net.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/** Guards {@code HttpClient.send} and {@code sendAsync}. */
public final class JdkAdapter implements Adapter {
  private final Routes routes;

  public JdkAdapter(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() == JdkHooks.Operation.START_EXCHANGE) {
      JdkTry.clientStarts(invocation.receiver());
      return null;
    }
    Guard guard = guardFor(invocation);
    if (guard == null) {
      return invocation.proceed();
    }
    JdkExchange exchange = new JdkExchange(guard, invocation);
    return invocation.operation() == JdkHooks.Operation.SEND
        ? exchange.call()
        : exchange.callAsynchronously();
  }

  private @Nullable Guard guardFor(Invocation invocation) {
    Object[] arguments = invocation.arguments();
    // A decorator is guarded where it calls the real client, and so only once.
    if (!invocation.receiver().getClass().getName().equals(JdkHooks.IMPLEMENTATION)
        || arguments[0] == null
        || arguments[1] == null) {
      return null;
    }
    HttpRequest request = (HttpRequest) arguments[0];
    URI uri = request.uri();
    if (uri.getHost() == null) {
      return null;
    }
    return routes
        .to(Destination.http(uri.getScheme(), uri.getHost(), uri.getPort()))
        .guard(request.method(), uri.getRawPath(), invocation.site());
  }
}
