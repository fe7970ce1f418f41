package io.seawall.monitor.measure;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the meters among sockets whose port no policy names. FTP opens a new port for each
 * file, and RMI for each restart of a server, which would leave no meter for anything else.
 */
final class ListedPorts {
  static final int MOST = 200;
  static final int MOST_OF_A_HOST = 32;
  static final int MOST_EPHEMERAL_OF_A_HOST = 8;

  private static final int FIRST_EPHEMERAL = 32768;

  private final Set<Address> listed = new HashSet<>();

  /** The destination itself, its host with no port, or null if there is no room for either. */
  @Nullable Destination shown(Destination socket) {
    Address wanted = socket.addresses.get(0);
    if (listed.contains(wanted) || (hostHasRoomFor(wanted) && list(wanted))) {
      return socket;
    }
    return list(new Address(wanted.host, Address.UNKNOWN_PORT))
        ? Destination.of(socket.protocol, wanted.host, Address.UNKNOWN_PORT)
        : null;
  }

  private boolean list(Address address) {
    return listed.contains(address) || (listed.size() < MOST && listed.add(address));
  }

  private boolean hostHasRoomFor(Address wanted) {
    int all = 0;
    int ephemeral = 0;
    for (Address address : listed) {
      if (address.host.equals(wanted.host)) {
        all++;
        ephemeral += address.port >= FIRST_EPHEMERAL ? 1 : 0;
      }
    }
    return all < MOST_OF_A_HOST
        && (wanted.port < FIRST_EPHEMERAL || ephemeral < MOST_EPHEMERAL_OF_A_HOST);
  }
}
