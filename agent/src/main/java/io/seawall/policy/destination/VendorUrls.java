package io.seawall.policy.destination;

import static io.seawall.policy.destination.Address.UNKNOWN_PORT;
import static io.seawall.policy.destination.UrlText.after;
import static io.seawall.policy.destination.UrlText.before;
import static io.seawall.policy.destination.UrlText.hasAny;
import static io.seawall.policy.destination.UrlText.wordEnd;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Brings the JDBC URLs that only differ in punctuation into the form of {@link NetworkUrl}. */
final class VendorUrls {
  private static final List<String> FIREBIRD_TYPES =
      Arrays.asList("pure", "java", "native", "local", "embedded", "oo", "oorem", "inet");

  private VendorUrls() {}

  /** {@code a:30015;b:30015/?databaseName=orders} */
  static Destination hana(String scheme, String remote) {
    int end = before(remote, "/?=").length();
    end = remote.startsWith("=", end) ? Math.max(0, remote.lastIndexOf(';', end)) : end;
    String hosts = remote.substring(0, remote.startsWith(";", end - 1) ? end - 1 : end);
    return hosts.indexOf('@') >= 0
        ? Destination.unrecognised(scheme)
        : NetworkUrl.read(scheme, hosts.replace(';', ',') + remote.substring(end), UNKNOWN_PORT);
  }

  /** {@code [https://]a/?db=orders} */
  static Destination snowflake(String scheme, String remote) {
    boolean http = remote.startsWith("http://");
    String bare = http || remote.startsWith("https://") ? after(remote, "/").substring(1) : remote;
    return NetworkUrl.read(scheme, bare, http ? 80 : 443);
  }

  /** {@code a/DATABASE=orders,DBS_PORT=1025} */
  static Destination teradata(String scheme, String remote) {
    String rest = after(remote, "/");
    return hasAny(before(remote, "/"), "?;") || rest.indexOf('=') < 0
        ? NetworkUrl.read(scheme, remote, 1025)
        : NetworkUrl.read(scheme, before(remote, "/"), new UrlProperties(rest, ',', "'"), 1025);
  }

  /** {@code a:8080/catalog/schema}, of which the catalog is the database. */
  static Destination trino(String scheme, String remote) {
    Destination found = NetworkUrl.read(scheme, remote, UNKNOWN_PORT);
    return found.database != null
        ? found.withDatabase(before(found.database, "/"))
        : withDatabaseFrom("catalog", remote, found);
  }

  /** {@code a:8563;schema=orders}. A range of hosts, or a fingerprint after one, is not read. */
  static Destination exasol(String scheme, String rest) {
    String hosts = before(rest, ";");
    return hosts.contains("..") || hasAny(hosts, "/@")
        ? Destination.unrecognised(scheme)
        : NetworkUrl.read(scheme, rest, 8563);
  }

  /** {@code Tds:a:4100/orders}, or {@code Tds:a:4100?ServiceName=orders}. */
  static Destination jconnect(String scheme, String rest) {
    if (!rest.regionMatches(true, 0, "tds:", 0, 4)) {
      return Destination.unrecognised(scheme);
    }
    String remote = rest.substring(rest.startsWith("//", 4) ? 6 : 4);
    Destination found = NetworkUrl.read(scheme, remote, UNKNOWN_PORT);
    return found.database != null ? found : withDatabaseFrom("servicename", remote, found);
  }

  /** {@code //a:50000/orders:name=value;}, or {@code orders} for one in the client's catalog. */
  static Destination db2(String scheme, String rest, int defaultPort) {
    String location = beforeColonProperties(rest);
    UrlProperties properties = UrlProperties.of(rest.substring(location.length()));
    if (location.startsWith("//")) {
      return NetworkUrl.read(scheme, location.substring(2), properties, defaultPort);
    }
    return location.isEmpty() || hasAny(location, ":/;?=")
        ? Destination.unrecognised(scheme)
        : NetworkUrl.read(scheme, "/" + location, properties, defaultPort);
  }

  /** {@code a:1533[/orders]:INFORMIXSERVER=main}, where the port may be the name of a service. */
  static Destination informix(String scheme, String remote) {
    String location = beforeColonProperties(remote);
    UrlProperties properties = UrlProperties.of(remote.substring(location.length()));
    String server = before(location, "/");
    int colon = server.indexOf(':', server.indexOf(']') + 1);
    // With an @ to come, the name may be a password.
    if (colon >= 0 && HostList.port(server.substring(colon + 1)) == 0 && remote.indexOf('@') < 0) {
      location = server.substring(0, colon) + location.substring(server.length());
    }
    return NetworkUrl.read(scheme, location, properties, UNKNOWN_PORT);
  }

  /** {@code //a:3050/orders}, the older {@code a/3050:orders}, or a database alone. */
  static Destination firebird(String scheme, String written) {
    String rest = written;
    while (wordEnd(rest, 0) > 0
        && FIREBIRD_TYPES.contains(before(rest, ":").toLowerCase(Locale.ROOT))) {
      rest = after(rest, ":");
    }
    if (rest.startsWith("//")) {
      return NetworkUrl.read(scheme, rest.substring(2), 3050);
    }
    String location = before(rest, "?");
    int colon = location.indexOf(':', location.startsWith("[") ? location.indexOf(']') + 1 : 0);
    boolean drive = colon == 1 && location.startsWith("\\", 2);
    if (colon < 0 || drive || location.startsWith("/")) {
      return NetworkUrl.read(scheme, "/" + rest, 3050);
    }
    String server = rest.substring(0, colon).replace('/', ':');
    return NetworkUrl.read(scheme, server + "/" + rest.substring(colon + 1), 3050);
  }

  private static Destination withDatabaseFrom(String property, String remote, Destination found) {
    return found.addresses.isEmpty()
        ? found
        : found.withDatabase(new UrlProperties(after(remote, "?"), '&', "").get(property));
  }

  /** IBM's drivers open their properties with a colon, like the one before a port. */
  private static String beforeColonProperties(String text) {
    String head = before(text, "=");
    if (head.length() == text.length()) {
      return text.endsWith(":") || text.endsWith(";") ? text.substring(0, text.length() - 1) : text;
    }
    int start = Math.max(head.lastIndexOf(':'), Math.max(head.indexOf(';'), head.indexOf('?')));
    String location = start < 0 ? text : text.substring(0, start);
    return location.endsWith(":") ? location.substring(0, location.length() - 1) : location;
  }
}
