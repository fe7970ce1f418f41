package io.seawall.it.http.app;

import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.resolver.InetNameResolver;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Asks {@link Names} without blocking the loop. Netty's own resolver would ask a name server. */
final class ReactorNames extends AddressResolverGroup<InetSocketAddress> {
  @Override
  protected AddressResolver<InetSocketAddress> newResolver(EventExecutor loop) {
    return new InetNameResolver(loop) {
      @Override
      protected void doResolve(String name, Promise<InetAddress> promise) {
        lookUp(name, promise, found -> found[0]);
      }

      @Override
      protected void doResolveAll(String name, Promise<List<InetAddress>> promise) {
        lookUp(name, promise, Arrays::asList);
      }
    }.asAddressResolver();
  }

  private static <T> void lookUp(String name, Promise<T> promise, Function<InetAddress[], T> pick) {
    Runnable task =
        () -> {
          try {
            promise.trySuccess(pick.apply(InetAddress.getAllByName(name)));
          } catch (UnknownHostException e) {
            promise.tryFailure(e);
          }
        };
    new Thread(task).start();
  }
}
