package io.seawall.policy.match;

import static java.util.Objects.requireNonNull;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.HostList;
import org.jspecify.annotations.Nullable;

/** One value of {@code match.host}: a name with wildcards, and optionally a port. */
public final class HostPattern {
  public final Address written;

  private HostPattern(Address written) {
    this.written = written;
  }

  /** Null unless the text is {@code host}, {@code host:port}, {@code [v6]} or {@code [v6]:port}. */
  public static @Nullable HostPattern parse(String text) {
    int colon = colonIn(text);
    Address address =
        colon < 0
            ? new Address(text, Address.UNKNOWN_PORT)
            : new Address(text.substring(0, colon), HostList.port(text.substring(colon + 1)));
    return address.port != 0 && HostList.isHost(address.host.replace('*', 'x'))
        ? new HostPattern(address)
        : null;
  }

  /** Takes a pattern in its canonical spelling, and allocates nothing unless the name matches. */
  static boolean covers(String pattern, Address address) {
    int colon = colonIn(pattern);
    int bracket = pattern.charAt(0) == '[' ? 1 : 0;
    int end = (colon < 0 ? pattern.length() : colon) - bracket;
    return Glob.NAME.matches(pattern, bracket, end, address.host)
        && (colon < 0 || HostList.port(pattern.substring(colon + 1)) == address.port);
  }

  static boolean hasPort(String pattern) {
    return colonIn(pattern) >= 0;
  }

  static boolean coversAllOf(String pattern, String other) {
    Address ours = requireNonNull(parse(pattern)).written;
    Address theirs = requireNonNull(parse(other)).written;
    return (ours.port == Address.UNKNOWN_PORT || ours.port == theirs.port)
        && Glob.NAME.matchesAllOf(ours.host, theirs.host);
  }

  /** The one before the port, or -1. */
  private static int colonIn(String text) {
    return text.indexOf(':', text.indexOf(']') + 1);
  }

  @Override
  public String toString() {
    return written.toString();
  }
}
