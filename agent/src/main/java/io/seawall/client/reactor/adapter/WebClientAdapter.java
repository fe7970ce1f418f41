package io.seawall.client.reactor.adapter;

import io.seawall.client.reactor.ReactorHooks.Operation;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;

/** Notes who assembles a call of WebClient's, which reaches its connector only when subscribed. */
public final class WebClientAdapter implements Adapter {
  private final Routes routes;

  public WebClientAdapter(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() == Operation.ASSEMBLE) {
      Object call = invocation.proceed();
      return call != null && routes.namesAnyClass() ? Assembly.withCallers(call) : call;
    }
    if (routes.namesAnyClass()) {
      Log.unprotected(
          "match.class cannot see who assembled a call through WebClient's "
              + invocation.receiver().getClass().getSimpleName());
    }
    return null;
  }
}
