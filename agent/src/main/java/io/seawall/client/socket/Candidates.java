package io.seawall.client.socket;

import static java.util.Collections.singletonList;

import io.seawall.guard.Guard;
import io.seawall.policy.destination.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The addresses and hosts among which one attempt can choose, their order, and those that it has
 * tried. Its {@link Dialer} locks it.
 */
final class Candidates {
  private final Guard guard;
  private final FailedAddresses failed;
  private final List<InetSocketAddress> tried = new ArrayList<>(0);

  /** Those of the latest name that had several. */
  private List<InetAddress> addresses = Collections.emptyList();

  /** The one of those that the resolver had put first. */
  private @Nullable InetAddress resolversFirst;

  /** The one that answered a probe. */
  private @Nullable InetAddress answering;

  private boolean staysPut;
  private @Nullable InetAddress staysAt;

  Candidates(Guard guard, FailedAddresses failed) {
    this.guard = guard;
    this.failed = failed;
  }

  /** Rearranges those of the found addresses that are usable, and leaves the others in place. */
  void order(InetAddress[] found, InetAddress[] usable) {
    failed.sort(guard.destination, usable, guard.watchdog.now());
    List<InetAddress> sorted = Arrays.asList(usable);
    // A client may go on only once, and must then get to the address that it would have had.
    boolean owesFirst = hasTriedAnyOf(sorted) && !hasTriedAnyOf(singletonList(found[0]));
    InetAddress next = answering == null && owesFirst ? found[0] : answering;
    Collections.rotate(sorted.subList(0, sorted.indexOf(next) + 1), 1);
    addresses = sorted;
    resolversFirst = found[0];
    for (int place = 0, taken = 0; place < found.length; place++) {
      if (sorted.contains(found[place])) {
        found[place] = usable[taken++];
      }
    }
  }

  /** Returns whether the attempt stays at one address, which it has then put first. */
  boolean orderToStay(InetAddress[] found) {
    if (staysPut) {
      List<InetAddress> all = Arrays.asList(found);
      Collections.swap(all, 0, Math.max(0, all.indexOf(staysAt)));
      addresses = Collections.emptyList();
    }
    return staysPut;
  }

  void stayAt(@Nullable InetAddress address) {
    staysPut = true;
    staysAt = address;
  }

  void mayMoveOn() {
    staysPut = false;
  }

  /** A connect begins. Returns whether it is to one of several addresses or hosts. */
  boolean offerChoiceFor(InetSocketAddress to) {
    if (isSharedWithAnotherName(to)) {
      addresses = Collections.emptyList();
    }
    return !to.isUnresolved() && (isOfTheName(to) || isOneOfSeveralHosts(to));
  }

  /** Returns false if it has been tried before. */
  boolean markTried(InetSocketAddress to) {
    return !tried.contains(to) && tried.add(to);
  }

  boolean isOfTheName(InetSocketAddress to) {
    return addresses.contains(to.getAddress());
  }

  /** Whether it is one of the name's addresses, but not the resolver's first. */
  boolean isAlternative(InetAddress address) {
    return addresses.contains(address) && !address.equals(resolversFirst);
  }

  void goesLast(InetSocketAddress address) {
    failed.add(guard.destination, address, guard.watchdog.now());
    if (address.getAddress().equals(answering)) {
      answering = null;
    }
  }

  void answered(InetSocketAddress address) {
    failed.remove(guard.destination, address);
    answering = address.getAddress();
  }

  List<InetSocketAddress> untriedBeside(InetSocketAddress to) {
    List<InetSocketAddress> others = new ArrayList<>();
    if (isOfTheName(to)) {
      for (InetAddress address : addresses) {
        others.add(new InetSocketAddress(address, to.getPort()));
      }
      others.removeAll(tried);
    }
    if (isOneOfSeveralHosts(to)) {
      List<Address> hosts = new ArrayList<>(guard.destination.addresses);
      for (InetSocketAddress done : tried) {
        hosts.remove(hostOf(done));
      }
      for (Address host : hosts) {
        if (host.port != Address.UNKNOWN_PORT) {
          others.add(InetSocketAddress.createUnresolved(host.host, host.port));
        }
      }
    }
    return others;
  }

  boolean hasUntriedAddress() {
    List<InetAddress> untried = new ArrayList<>(addresses);
    for (InetSocketAddress done : tried) {
      untried.remove(done.getAddress());
    }
    return !untried.isEmpty();
  }

  boolean isAnyDoubted(InetSocketAddress to) {
    long now = guard.watchdog.now();
    boolean any = failed.isDoubted(guard.destination, to.getAddress(), now);
    if (isOfTheName(to)) {
      for (InetAddress address : addresses) {
        any |= failed.isDoubted(guard.destination, address, now);
      }
    }
    return any;
  }

  /** As after a redirect from a cluster's name to one of its nodes, which has no alternatives. */
  private boolean isSharedWithAnotherName(InetSocketAddress to) {
    int place = addresses.indexOf(to.getAddress());
    return place >= 0
        && !new InetSocketAddress(addresses.get(place), 0)
            .getHostString()
            .equalsIgnoreCase(to.getHostString());
  }

  private boolean hasTriedAnyOf(List<InetAddress> some) {
    for (InetSocketAddress done : tried) {
      if (some.contains(done.getAddress())) {
        return true;
      }
    }
    return false;
  }

  /** A connect to any other host is for a proxy, say, or a token service. */
  private boolean isOneOfSeveralHosts(InetSocketAddress to) {
    List<Address> hosts = guard.destination.addresses;
    return hosts.size() > 1 && hosts.contains(hostOf(to));
  }

  private static Address hostOf(InetSocketAddress address) {
    return new Address(address.getHostString(), address.getPort());
  }
}
