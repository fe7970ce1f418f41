package io.seawall.monitor.drill;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a drill stalls, under all the names that the application has for it. */
public final class Server {
  public final Address address;

  private final List<InetAddress> resolved;
  private final Set<Address> names = ConcurrentHashMap.newKeySet();

  public Server(Address address, InetAddress... resolved) {
    this.address = address;
    this.resolved = Arrays.asList(resolved);
    names.add(address);
    for (InetAddress each : resolved) {
      names.add(new Address(each.getHostAddress(), address.port));
    }
  }

  /**
   * A socket knows the name that it was opened by, which the calls on it have too. That also finds
   * a connection to an address which the name no longer has.
   */
  public boolean isPeer(InetSocketAddress peer) {
    if (peer.getPort() != address.port) {
      return false;
    }
    Address name = new Address(peer.getHostString(), address.port);
    if (resolved.contains(peer.getAddress())) {
      names.add(name);
      return true;
    }
    return name.equals(address);
  }

  boolean serves(Destination destination) {
    for (Address each : destination.addresses) {
      if (names.contains(each)) {
        return true;
      }
    }
    return false;
  }
}
