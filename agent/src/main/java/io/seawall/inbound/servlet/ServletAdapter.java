package io.seawall.inbound.servlet;

import io.seawall.guard.route.Routes;
import io.seawall.inbound.Doorkeeper;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import javax.servlet.DispatcherType;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Meets servlet requests. For jakarta.servlet, this package is renamed as it loads. */
public final class ServletAdapter implements Adapter {
  private final Doorkeeper doorkeeper;

  public ServletAdapter(Routes routes) {
    doorkeeper = new Doorkeeper(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object request = invocation.arguments()[0];
    Object response = invocation.arguments()[1];
    if (!doorkeeper.isWatching()
        || !(request instanceof HttpServletRequest && response instanceof HttpServletResponse)
        || ((HttpServletRequest) request).getDispatcherType() != DispatcherType.REQUEST
        || ServletCall.wasAdmitted((HttpServletRequest) request)) {
      return invocation.proceed();
    }
    doorkeeper.handle(
        new ServletCall((HttpServletRequest) request, (HttpServletResponse) response, invocation),
        invocation);
    return null;
  }
}
