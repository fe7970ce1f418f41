package io.seawall.client.apacheasync.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.client.NamedField;
import io.seawall.client.apacheasync.AsyncCall;
import io.seawall.client.apacheasync.AsyncHooks;
import io.seawall.client.apacheasync.AsyncHooks.Operation;
import io.seawall.client.apacheasync.Origin;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Destination;
import org.apache.http.HttpHost;
import org.apache.http.concurrent.Cancellable;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.jspecify.annotations.Nullable;

/** Guards the calls of HttpAsyncClient 4. This package loads once for each copy of it. */
public final class Adapter4 implements Adapter {
  private static final NamedField CONSUMER = new NamedField("responseConsumer");
  private static final NamedField HANDLER = new NamedField("this$0");
  private static final NamedField REACTOR_THREAD = new NamedField("reactorThread");

  private final Routes routes;
  private final boolean isSupported = isSupported();

  public Adapter4(Routes routes) {
    this.routes = routes;
  }

  private static boolean isSupported() {
    try {
      Class.forName(
          "org.apache.http.impl.nio.client.AbstractClientExchangeHandler",
          false,
          Adapter4.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException older) {
      return false;
    }
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    switch ((Operation) invocation.operation()) {
      case EXECUTE:
        return execute(invocation);
      case PREPARE:
        return invocation.proceed();
      case LEASE:
        return lease(invocation);
      case SERVE_LEASE:
        Lease4.serve(invocation);
        return null;
      case LOOK_UP:
        return Lease4.lookUp(invocation);
      case CONNECT:
        return Lease4.connect(invocation);
      case CLOSE:
        return close(invocation);
      default:
        Object consumer = CONSUMER.of(invocation.receiver());
        if (!(consumer instanceof Consumer4)) {
          return invocation.proceed();
        }
        Attempt4 attempt = ((Consumer4) consumer).attempt;
        return invocation.operation() == Operation.REQUEST
            ? attempt.requests(invocation)
            : attempt.getsResponse(invocation);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The application gets it.
  private @Nullable Object execute(Invocation invocation) throws Throwable {
    if (!isSupported) {
      AsyncHooks.noteTooOld(AsyncHooks.VERSION_4, AsyncHooks.OLDEST_4);
      return invocation.proceed();
    }
    Origin origin = Origin.of(invocation, routes);
    Object[] arguments = invocation.arguments();
    CloseableHttpAsyncClient client = (CloseableHttpAsyncClient) invocation.receiver();
    // The client fails these at once, in its own way.
    if (arguments[0] == null || arguments[1] == null || !client.isRunning()) {
      return invocation.proceed();
    }
    Generated request = new Generated((HttpAsyncRequestProducer) arguments[0]);
    Guard guard = request.guard(origin, routes);
    if (guard == null) {
      return invocation.proceed(client, request, arguments[1], arguments[2], arguments[3]);
    }
    Call4 call = new Call4(guard, invocation, origin, request);
    call.begin(invocation);
    return call.application;
  }

  private static @Nullable Object lease(Invocation invocation) throws Throwable {
    Object handler = HANDLER.of(invocation.arguments()[5]);
    Object consumer = CONSUMER.of(handler);
    if (consumer instanceof Consumer4) {
      return Lease4.request(
          invocation, ((Consumer4) consumer).attempt, (Cancellable) requireNonNull(handler));
    }
    if (consumer == null) {
      Log.unprotected("pipelined calls through " + AsyncHooks.VERSION_4 + " are not protected");
    }
    return invocation.proceed();
  }

  private static @Nullable Object close(Invocation invocation) throws Throwable {
    CloseableHttpAsyncClient client = (CloseableHttpAsyncClient) invocation.receiver();
    invocation.proceed();
    AsyncCall.closed(client, REACTOR_THREAD.of(client) != null);
    return null;
  }

  static Destination destinationOf(HttpHost host) {
    return Destination.http(host.getSchemeName(), host.getHostName(), host.getPort());
  }
}
