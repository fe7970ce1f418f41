package io.seawall.policy.destination;

import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the hosts of a JDBC URL. Each method gives null for text that is not what it reads. */
public final class HostList {
  private HostList() {}

  /** Reads {@code user:password@a:1,[::1]:2}, or MySQL's {@code address=(host=a)(port=1),…}. */
  static @Nullable List<Address> parse(String hosts, int defaultPort) {
    List<Address> addresses = new ArrayList<>();
    if (hosts.isEmpty()) {
      return addresses;
    }
    List<String> entries = splitOutsideParentheses(withoutBrackets(hosts));
    for (String entry : entries) {
      int at = entry.indexOf('@');
      if (at >= 0
          && !addresses.isEmpty()
          && (entries.get(0).indexOf('@') < 0 || entry.lastIndexOf(':', at) < 0)) {
        return null; // The comma before this entry may be part of a password.
      }
      boolean keyed = entry.startsWith("(") || entry.regionMatches(true, 0, "address=", 0, 8);
      if (keyed && !entry.endsWith(")")) {
        return null; // Cut short by a delimiter in a value, perhaps in a password.
      }
      Address address =
          keyed
              ? address(attribute(entry, "host"), attribute(entry, "port"), defaultPort)
              : hostAndPort(entry.substring(entry.lastIndexOf('@') + 1), defaultPort);
      if (address == null) {
        return null;
      }
      addresses.add(address);
    }
    return addresses;
  }

  static @Nullable Address hostAndPort(String text, int defaultPort) {
    int colon = text.indexOf(':', text.indexOf(']') + 1);
    return colon < 0
        ? address(text, "", defaultPort)
        : address(text.substring(0, colon), text.substring(colon + 1), defaultPort);
  }

  static @Nullable Address address(String host, String port, int defaultPort) {
    Address address = new Address(host.trim(), port.isEmpty() ? defaultPort : port(port.trim()));
    return address.port != 0 && isHost(address.host) ? address : null;
  }

  /** The port, or 0 if the text is none. */
  public static int port(String text) {
    int port = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      port = 10 * port + digit;
      if (digit < 0 || digit > 9 || port > 65535) {
        return 0;
      }
    }
    return port;
  }

  public static boolean isHost(String host) {
    return !host.isEmpty() && Text.isMadeOf(host, "-._:%");
  }

  /** The first value of {@code (name=value)} or {@code (…,name=value)}, or an empty string. */
  static String attribute(String text, String name) {
    for (String part : text.replace(',', '(').split("\\(", -1)) {
      int equals = part.indexOf('=');
      if (equals > 0 && part.substring(0, equals).trim().equalsIgnoreCase(name)) {
        return UrlText.before(part.substring(equals + 1), ")").replace("\"", "").trim();
      }
    }
    return "";
  }

  /** MySQL's {@code user:password@[a:1,b:2]} gives several hosts one login. */
  private static String withoutBrackets(String hosts) {
    String list = hosts.substring(hosts.lastIndexOf('@') + 1);
    boolean bracketed =
        list.startsWith("[") && list.indexOf(']') == list.length() - 1 && list.indexOf(',') > 0;
    return bracketed && hosts.indexOf(',') > hosts.lastIndexOf('@')
        ? list.substring(1, list.length() - 1)
        : hosts;
  }

  private static List<String> splitOutsideParentheses(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth <= 0) {
        parts.add(text.substring(start, i).trim());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).trim());
    return parts;
  }
}
