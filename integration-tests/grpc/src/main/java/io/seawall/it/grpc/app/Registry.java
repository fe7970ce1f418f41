package io.seawall.it.grpc.app;

import static java.util.Collections.singletonList;

import io.grpc.Attributes;
import io.grpc.EquivalentAddressGroup;
import io.grpc.NameResolver;
import io.grpc.Status;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;

/** A service registry that goes down after its first answer. */
final class Registry extends NameResolver.Factory {
  private final int port;
  private final AtomicBoolean isDown = new AtomicBoolean();

  Registry(int port) {
    this.port = port;
  }

  @Override
  public String getDefaultScheme() {
    return "registry";
  }

  @Override
  public NameResolver newNameResolver(URI target, NameResolver.Args arguments) {
    return new NameResolver() {
      @Override
      public String getServiceAuthority() {
        return "orders";
      }

      @Override
      public void start(Listener2 listener) {
        if (isDown.getAndSet(true)) {
          listener.onError(Status.UNAVAILABLE.withDescription("The registry is down"));
        } else {
          InetSocketAddress server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
          listener.onAddresses(singletonList(new EquivalentAddressGroup(server)), Attributes.EMPTY);
        }
      }

      @Override
      public void shutdown() {}
    };
  }
}
