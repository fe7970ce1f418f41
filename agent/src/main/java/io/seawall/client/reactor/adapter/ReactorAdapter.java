package io.seawall.client.reactor.adapter;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.seawall.client.http.HttpThread;
import io.seawall.client.reactor.ReactorHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.Connection;
import reactor.netty.ConnectionObserver;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientConfig;
import reactor.util.context.Context;

/** Guards each subscription to a request of Reactor Netty's HTTP client. */
public final class ReactorAdapter implements Adapter {
  private final Routes routes;
  private final Internals internals = new Internals();

  public ReactorAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    switch ((Operation) invocation.operation()) {
      case SUBSCRIBE:
        return subscribe(invocation);
      case RECEIVE_BODY:
        return receiveBody(invocation);
      case OPEN_CHANNEL:
        Object[] arguments = invocation.arguments();
        Context context = ((ConnectionObserver) arguments[0]).currentContext();
        Link link = context.getOrDefault(Link.class, null);
        if (link != null) {
          link.opens((Channel) arguments[1], (SocketAddress) arguments[2]);
        }
        return null;
      case PROXY:
        return ProxiedRequest.around(
            (Mono<?>) requireNonNull(invocation.proceed()), invocation.receiver().getClass());
      default:
        return assemble(invocation);
    }
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object subscribe(Invocation invocation) throws Throwable {
    CoreSubscriber<Connection> subscriber = (CoreSubscriber<Connection>) invocation.arguments()[0];
    HttpClientConfig config = internals.configOf(invocation.receiver());
    RequestUrl url = RequestUrl.of(config, internals.uriOf(config));
    if (url == null) {
      return invocation.proceed();
    }
    String method = config.method().name();
    HttpThread.beginsRequest(method);
    Context context = subscriber.currentContext();
    Route route = routes.to(url.destination);
    Class<?>[] callers = Assembly.callersIn(context);
    if (callers == null && routes.namesAnyClass()) {
      Log.unprotected(
          "match.class cannot see who assembled a Reactor Netty call before a policy named a class");
    }
    Guard guard = route.guardFor(callers, method, url.path);
    if (guard == null) {
      return url.suppliedAddress == null
          ? invocation.proceed()
          : invocation.proceed(internals.copyOf(config, url), invocation.arguments());
    }
    Mono<Connection> guarded =
        Mono.create(new ReactorCall(guard, invocation, internals, config, url, context));
    try {
      guarded.subscribe(subscriber);
    } catch (RuntimeException | Error fromSubscriber) {
      throw invocation.deliberate(fromSubscriber);
    }
    return null;
  }

  private static @Nullable Object receiveBody(Invocation invocation) throws Throwable {
    Flux<?> body = (Flux<?>) requireNonNull(invocation.proceed());
    ReactorAttempt attempt = Wire.attemptBehind((Connection) invocation.receiver());
    return attempt == null ? body : new TimedBody(body, attempt);
  }

  private @Nullable Object assemble(Invocation invocation) throws Throwable {
    Object call = invocation.proceed();
    if (call == null || !routes.namesAnyClass()) {
      return call;
    }
    Object noted = Assembly.withCallers(call);
    if (!(call instanceof ByteBufFlux)) {
      return noted;
    }
    Object allocator =
        ((HttpClient) invocation.receiver()).configuration().options().get(ChannelOption.ALLOCATOR);
    return ByteBufFlux.fromInbound(
        (Flux<?>) noted,
        allocator != null ? (ByteBufAllocator) allocator : ByteBufAllocator.DEFAULT);
  }
}
