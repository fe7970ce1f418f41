package io.seawall.client.apache.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.client.apache.ApacheAttempt;
import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apache.ApacheHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.net.URI;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.conn.routing.HttpRoute;
import org.jspecify.annotations.Nullable;

/** Guards the calls of HttpClient 4. This package loads once for each copy of that library. */
public final class Adapter4 implements Adapter {
  private final Routes routes;

  public Adapter4(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.arguments();
    if (invocation.operation() == Operation.EXECUTE_CHAIN) {
      HttpRequestWrapper request = (HttpRequestWrapper) arguments[1];
      Guard guard = guardFor(((HttpRoute) arguments[0]).getTargetHost(), request, arguments[3]);
      return guard == null
          ? ApacheAttempt.leaveAlone(invocation)
          : new ChainCall(guard, invocation).callUnlessAbortedBy(arguments[3]);
    }
    if (invocation.operation() == Operation.DO_EXECUTE) {
      HttpRequest request = (HttpRequest) arguments[1];
      Guard guard = guardFor(LegacyCall.targetOf(invocation), request, request);
      return guard == null
          ? ApacheAttempt.leaveAlone(invocation)
          : new LegacyCall(guard, invocation).callUnlessAbortedBy(request);
    }
    if (invocation.operation() == Operation.PAUSE) {
      ApacheAttempt<?> owner = ApacheAttempt.of(invocation);
      if (owner != null) {
        owner.pause((Long) requireNonNull(invocation.proceed()));
        return 0L;
      }
    } else {
      HttpEntity entity = ((HttpResponse) invocation.receiver()).getEntity();
      if (entity instanceof TimedEntity) {
        ((TimedEntity) entity).download.dropped();
      }
    }
    return invocation.proceed();
  }

  private @Nullable Guard guardFor(
      @Nullable HttpHost host, HttpRequest request, @Nullable Object abortable) {
    // The client fails these at once, in its own way.
    if (host == null
        || (abortable instanceof HttpExecutionAware
            && ((HttpExecutionAware) abortable).isAborted())) {
      return null;
    }
    URI uri = request instanceof HttpUriRequest ? ((HttpUriRequest) request).getURI() : null;
    return ApacheCall.guardFor(
        routes,
        host.getSchemeName(),
        host.getHostName(),
        host.getPort(),
        Apache4Call.methodOf(request),
        uri != null ? uri.getRawPath() : request.getRequestLine().getUri());
  }
}
