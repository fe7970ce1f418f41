package io.seawall.client.redis.lettuce;

import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.redis.LettuceHooks.Operation;
import io.seawall.client.redis.SpringThread;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.jvm.log.Log;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Guards the commands that Lettuce's three APIs hand to the endpoint of a server. */
public final class LettuceAdapter implements Adapter {
  private final Routes routes;
  private final Internals internals = new Internals();
  private final SharedConnects sharedConnects = new SharedConnects();
  private final WeakIdentityMap<Object, Link> links = new WeakIdentityMap<>();

  public LettuceAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.arguments();
    if (arguments.length > 0 && arguments[0] == null) {
      return invocation.proceed();
    }
    switch ((Operation) invocation.operation()) {
      case WRITE:
        return writeOf(invocation).one((RedisCommand<?, ?, ?>) arguments[0]);
      case WRITE_ALL:
        return writeOf(invocation).all((Collection<?>) arguments[0]);
      case FLUSH:
        return flush(invocation);
      case ACTIVATE:
        Opening.end((Channel) arguments[0]);
        linkOf(invocation).connected((Channel) arguments[0], routes);
        // What Lettuce writes in here to restore the connection passes no hook.
        return invocation.proceed();
      case REGISTER:
        register(invocation.receiver(), ((ChannelHandlerContext) arguments[0]).channel());
        return null;
      case OPEN_PIPELINE:
        SpringThread.of(invocation.context()).openingPipeline(invocation.receiver());
        return null;
      case ASK_FOR_SHARED:
        sharedConnects.asking(invocation);
        return null;
      case CONNECT_SHARED:
        return sharedConnects.connect(invocation);
    }
    throw new AssertionError();
  }

  /** The channel has yet to connect, so its server is not known. */
  private void register(Object commandHandler, Channel channel) {
    boolean isReconnect = links.get(internals.endpointOf(commandHandler)) != null;
    channel.pipeline().addFirst(new Opening(routes, internals, isReconnect));
  }

  private @Nullable Object flush(Invocation invocation) throws Throwable {
    Link link = linkOf(invocation);
    link.batch.flushed(invocation.context().deadline(false));
    if (link.outbox.isEmpty()) {
      return invocation.proceed();
    }
    Target real = invocation.target();
    Object endpoint = invocation.receiver();
    link.outbox.add(
        () -> true,
        () -> {
          try {
            real.invoke(endpoint);
          } catch (Throwable fault) {
            Log.fault("a flush of Redis commands failed", fault);
          }
        });
    return null;
  }

  private Write writeOf(Invocation invocation) {
    return new Write(invocation, linkOf(invocation), internals);
  }

  private Link linkOf(Invocation invocation) {
    DefaultEndpoint endpoint = (DefaultEndpoint) invocation.receiver();
    Link known = links.get(endpoint);
    return known != null ? known : links.getOrCreate(endpoint, () -> newLink(endpoint));
  }

  private Link newLink(DefaultEndpoint endpoint) {
    Link link = new Link(endpoint, internals);
    Channel channel = internals.channelOf(endpoint);
    if (channel != null) {
      // It was connected before the agent was attached, and may have anything on the server.
      link.connected(channel, routes);
      link.pinned = true;
    }
    return link;
  }
}
