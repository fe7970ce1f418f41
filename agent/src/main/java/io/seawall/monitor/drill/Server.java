package io.seawall.monitor.drill;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a drill stalls: one host name, or every name of one address. */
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
   * A socket knows the name that it was opened by, which the calls on it have too. That finds a
   * connection to an address which the name no longer has, and spares the other hosts behind one
   * balancer. Where either side has only an address, the address decides.
   */
  public boolean isPeer(InetSocketAddress peer) {
    if (peer.getPort() != address.port) {
      return false;
    }
    Address name = new Address(peer.getHostString(), address.port);
    // A resolver may have added a search domain, or the final dot.
    boolean isTheSame =
        !hasAName(resolved.get(0))
            || !hasAName(peer.getAddress())
            || name.host.startsWith(address.host + ".");
    if (isTheSame && resolved.contains(peer.getAddress())) {
      names.add(name);
      return true;
    }
    return name.equals(address);
  }

  private static boolean hasAName(InetAddress address) {
    return !address.toString().startsWith("/");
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
