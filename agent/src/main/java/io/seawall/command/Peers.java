package io.seawall.command;

import io.seawall.policy.destination.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of --destination. No message repeats it, since a URL may hold a password. */
final class Peers {
  private static final Pattern SERVER =
      Pattern.compile("(\\[[\\p{XDigit}:.]+(?:%[\\w.-]+)?]|[\\p{L}\\w.-]+)(?::(\\d{1,5}))?");
  private static final int LAST_PORT = 65_535;

  private Peers() {}

  /** Takes HOST:PORT, a destination as status prints it, or a URL. */
  static List<Address> parse(String text) throws IOException {
    String lower = text.trim().toLowerCase(Locale.ROOT);
    String servers =
        lower
            .replaceFirst("^(probably |[a-z0-9+:.-]+:@?//)", "")
            .replaceFirst("^[^/?;]*@", "")
            .replaceFirst("(?s)[/?;].*|(?<=\\d):$", "");
    int usualPort = lower.startsWith("https://") ? 443 : lower.startsWith("http://") ? 80 : 0;
    List<Address> addresses = new ArrayList<>();
    for (String server : servers.split(",", -1)) {
      Matcher parts = SERVER.matcher(server);
      int port =
          !parts.matches()
              ? 0
              : parts.group(2) == null ? usualPort : Integer.parseInt(parts.group(2));
      if (port < 1 || port > LAST_PORT) {
        throw new IOException(
            "--destination needs a host and a port, such as db:5432, 10.0.0.7:443 or [::1]:6379");
      }
      addresses.add(new Address(parts.group(1), port));
    }
    return addresses;
  }

  /** Every address that the names have now. */
  static Set<InetSocketAddress> resolve(String text) throws IOException {
    Set<InetSocketAddress> peers = new LinkedHashSet<>();
    for (Address server : parse(text)) {
      try {
        for (InetAddress address : InetAddress.getAllByName(server.host)) {
          peers.add(new InetSocketAddress(address, server.port));
        }
      } catch (UnknownHostException e) {
        throw new IOException(
            "the host of --destination is not found; give its address, which status shows", e);
      }
    }
    return peers;
  }
}
