package io.seawall.client.apache.v5;

import io.seawall.client.apache.ApacheAttempt;
import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apache.ApacheHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.NamedEndpoint;
import org.jspecify.annotations.Nullable;

/** Guards the calls of HttpClient 5. This package loads once for each copy of that library. */
public final class Adapter5 implements Adapter {
  private static final String OWN_CLIENTS = "org.apache.hc.client5.http.impl.classic.";

  private final Routes routes;

  public Adapter5(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.arguments();
    if (invocation.operation() == Operation.CLOSE_RESPONSE) {
      // A graceful close goes through the entity.
      HttpEntity entity = ((ClassicHttpResponse) invocation.receiver()).getEntity();
      if (arguments[0] != CloseMode.GRACEFUL && entity instanceof TimedEntity) {
        ((TimedEntity) entity).download.dropped();
      }
      return null;
    }
    if (invocation.operation() == Operation.EXECUTE_CHAIN) {
      ApacheAttempt<?> owner = ApacheAttempt.of(invocation);
      Object call = owner == null ? null : owner.call();
      return call instanceof Apache5Call
          ? ((Apache5Call) call).enterChain(invocation)
          : invocation.proceed();
    }
    // A decorator is guarded where it calls the real client, and so only once.
    Guard guard =
        invocation.receiver().getClass().getName().startsWith(OWN_CLIENTS)
            ? guardFor((HttpHost) arguments[0], (ClassicHttpRequest) arguments[1])
            : null;
    return guard == null
        ? ApacheAttempt.leaveAlone(invocation)
        : new Apache5Call(guard, invocation).callUnlessAborted();
  }

  private @Nullable Guard guardFor(
      @Nullable HttpHost target, @Nullable ClassicHttpRequest request) {
    // The client fails these at once, in its own way.
    if (request == null
        || (request instanceof CancellableDependency
            && ((CancellableDependency) request).isCancelled())) {
      return null;
    }
    NamedEndpoint host = target != null ? target : request.getAuthority();
    return host == null
        ? null
        : ApacheCall.guardFor(
            routes,
            target != null ? target.getSchemeName() : request.getScheme(),
            host.getHostName(),
            host.getPort(),
            request.getMethod(),
            request.getPath());
  }
}
