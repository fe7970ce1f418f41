package io.seawall.policy.match;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.HostList;
import org.jspecify.annotations.Nullable;

/** One value of {@code match.host}: a name with wildcards, and optionally a port. */
public final class HostPattern {
  public final Address written;
  private final Glob host;

  private HostPattern(Address written) {
    this.written = written;
    this.host = Glob.name(written.host);
  }

  /** Null unless the text is {@code host}, {@code host:port}, {@code [v6]} or {@code [v6]:port}. */
  public static @Nullable HostPattern parse(String text) {
    int colon = text.indexOf(':', text.indexOf(']') + 1);
    Address address =
        colon < 0
            ? new Address(text, Address.UNKNOWN_PORT)
            : new Address(text.substring(0, colon), HostList.port(text.substring(colon + 1)));
    return address.port != 0 && HostList.isHost(address.host.replace('*', 'x'))
        ? new HostPattern(address)
        : null;
  }

  boolean covers(Address address) {
    return (written.port == Address.UNKNOWN_PORT || written.port == address.port)
        && host.matches(address.host);
  }

  boolean coversAllOf(HostPattern other) {
    return (written.port == Address.UNKNOWN_PORT || written.port == other.written.port)
        && host.matchesAllOf(other.host);
  }

  @Override
  public String toString() {
    return written.toString();
  }
}
