package io.seawall.inbound.servlet;

import io.seawall.guard.route.Routes;
import io.seawall.inbound.InboundGuard;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import javax.servlet.DispatcherType;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Meets servlet requests. For jakarta.servlet, this package is renamed as it loads. */
public final class ServletAdapter implements Adapter {
  private final InboundGuard inboundGuard;

  public ServletAdapter(Routes routes) {
    inboundGuard = new InboundGuard(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object request = invocation.arguments()[0];
    Object response = invocation.arguments()[1];
    if (!inboundGuard.isWatching(invocation)
        || !(request instanceof HttpServletRequest && response instanceof HttpServletResponse)
        || ((HttpServletRequest) request).getDispatcherType() != DispatcherType.REQUEST
        || ServletContainerRequest.wasAdmitted((HttpServletRequest) request)) {
      return invocation.proceed();
    }
    inboundGuard.handle(
        new ServletContainerRequest(
            (HttpServletRequest) request, (HttpServletResponse) response, invocation),
        invocation);
    return null;
  }
}
