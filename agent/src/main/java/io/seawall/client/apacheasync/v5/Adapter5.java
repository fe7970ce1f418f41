package io.seawall.client.apacheasync.v5;

import io.seawall.client.NamedField;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.apache.ApacheCall;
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
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/** Guards HttpClient 5's asynchronous calls. This package loads once for each copy of it. */
public final class Adapter5 implements Adapter {
  private static final NamedField SCHEDULER = new NamedField("scheduledExecutorService");
  private static final NamedField CHAIN = new NamedField("execChain");
  private static final NamedField STAGE = new NamedField("handler");
  private static final NamedField NEXT = new NamedField("next");
  private static final String CACHE = "org.apache.hc.client5.http.impl.cache.AsyncCachingExec";

  private static final WeakIdentityMap<Object, Boolean> CACHING = new WeakIdentityMap<>();

  private final Routes routes;

  public Adapter5(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object client = invocation.receiver();
    switch ((Operation) invocation.operation()) {
      case EXECUTE:
        return execute(invocation);
      case CONNECT:
        return Connect5.intercept(invocation);
      case START:
        noteIfUnprotected(client);
        return null;
      default:
        if (invocation.arguments()[0] == CloseMode.GRACEFUL) {
          AsyncCall.awaitHeldIn(client);
        }
        invocation.proceed();
        AsyncCall.closed(client, true);
        return null;
    }
  }

  private @Nullable Object execute(Invocation invocation) throws Throwable {
    HttpRequest request = (HttpRequest) invocation.arguments()[0];
    HttpRoute route = ((AsyncExecChain.Scope) invocation.arguments()[2]).route;
    String path = request.getPath() == null ? "/" : ApacheCall.pathOf(request.getPath());
    Origin origin = Origin.of(invocation, routes);
    Guard guard = origin.guard(routes, destinationOf(route), request.getMethod(), path);
    if (guard == null) {
      return invocation.proceed();
    }
    new Call5(guard, invocation, origin, path).begin(invocation);
    return null;
  }

  static Destination destinationOf(HttpRoute route) {
    HttpHost host = route.getTargetHost();
    return Destination.http(host.getSchemeName(), host.getHostName(), host.getPort());
  }

  static boolean hasCache(Object client) {
    Boolean known = CACHING.get(client);
    return known != null ? known : CACHING.getOrCreate(client, () -> chainHasCache(client));
  }

  private static boolean chainHasCache(Object client) {
    for (Object link = CHAIN.of(client); link != null; link = NEXT.of(link)) {
      Object stage = STAGE.of(link);
      if (stage != null && stage.getClass().getName().equals(CACHE)) {
        return true;
      }
    }
    return false;
  }

  /** A minimal client has no chain, and the hooked way into the chain came with the scheduler. */
  private static void noteIfUnprotected(Object client) {
    if (CHAIN.of(client) == null) {
      Log.unprotected("calls through Apache's minimal asynchronous clients are not protected");
    } else if (SCHEDULER.of(client) == null) {
      AsyncHooks.noteTooOld(AsyncHooks.VERSION_5, AsyncHooks.OLDEST_5);
    }
  }
}
