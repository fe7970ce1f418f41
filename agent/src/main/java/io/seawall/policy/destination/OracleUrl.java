package io.seawall.policy.destination;

import static io.seawall.policy.destination.UrlText.before;
import static io.seawall.policy.destination.UrlText.databaseName;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Reads what follows {@code jdbc:oracle:}: a descriptor, Easy Connect, an alias or an LDAP name.
 */
final class OracleUrl {
  private static final String SCHEME = "jdbc:oracle";
  private static final int DEFAULT_PORT = 1521;

  private OracleUrl() {}

  static Destination parse(String rest) {
    String target = afterCredentials(rest).trim();
    if (target.startsWith("(")) {
      return ofDescriptor(target);
    }
    String location = before(target, "?");
    if (location.regionMatches(true, 0, "ldap", 0, 4) && location.contains("://")) {
      // The host is the directory's, not the database's.
      return ofAlias(before(location.substring(location.lastIndexOf('/') + 1), ","));
    }
    return before(location, ":/").equals(location) ? ofAlias(location) : ofEasyConnect(location);
  }

  /** Empty if it is unclear where the password ends. */
  private static String afterCredentials(String rest) {
    boolean quoted = false;
    for (int i = 0; i < rest.length(); i++) {
      quoted ^= rest.charAt(i) == '"';
      if (rest.charAt(i) == '@' && !quoted) {
        boolean hasPassword = rest.lastIndexOf('/', i) >= 0;
        return hasPassword && rest.indexOf('@', i + 1) >= 0 ? "" : rest.substring(i + 1);
      }
    }
    return "";
  }

  private static Destination ofAlias(String alias) {
    return HostList.isHost(alias)
        ? Destination.jdbc(SCHEME, Collections.<Address>emptyList(), alias)
        : Destination.unrecognised(SCHEME);
  }

  private static Destination ofDescriptor(String descriptor) {
    List<Address> addresses = new ArrayList<>();
    boolean whole = true;
    for (String part : descriptor.toLowerCase(Locale.ROOT).split("\\(\\s*address\\s*=", -1)) {
      String host = HostList.attribute(part, "host");
      Address address = HostList.address(host, HostList.attribute(part, "port"), DEFAULT_PORT);
      whole &= address != null || host.isEmpty();
      if (address != null && !addresses.contains(address)) {
        addresses.add(address);
      }
    }
    String service = HostList.attribute(descriptor, "service_name");
    String database =
        databaseName(service.isEmpty() ? HostList.attribute(descriptor, "sid") : service);
    for (String part : descriptor.toLowerCase(Locale.ROOT).split("connect_data", -1)) {
      String another = HostList.attribute(part, "service_name");
      whole &= another.isEmpty() || another.equalsIgnoreCase(service);
    }
    if (addresses.isEmpty() && database == null) {
      return Destination.unrecognised(SCHEME);
    }
    Destination found = Destination.jdbc(SCHEME, addresses, database);
    return whole ? found : found.inPart();
  }

  /** Reads {@code [tcps:][//]a,b:1521/service[:server][/instance]} and {@code a:1521:SID}. */
  private static Destination ofEasyConnect(String location) {
    int slashes = location.indexOf("//");
    String remote = slashes < 0 ? location : location.substring(slashes + 2);
    String hosts = before(remote, "/");
    String database = before(remote.substring(Math.min(hosts.length() + 1, remote.length())), ":/");
    int lastColon = hosts.lastIndexOf(':');
    int lastHost =
        Math.max(hosts.lastIndexOf(']'), Math.max(hosts.lastIndexOf(','), hosts.lastIndexOf(';')));
    if (database.isEmpty()
        && lastColon > hosts.indexOf(':', lastHost + 1)
        && lastColon > lastHost) {
      database = hosts.substring(lastColon + 1);
      hosts = hosts.substring(0, lastColon);
    }
    // A port also holds for the hosts before it that have none.
    String[] entries = hosts.replace(';', ',').split(",", -1);
    List<Address> addresses = new ArrayList<>();
    int port = DEFAULT_PORT;
    for (int i = entries.length - 1; i >= 0; i--) {
      Address address = HostList.hostAndPort(entries[i], port);
      if (address == null) {
        return Destination.unrecognised(SCHEME);
      }
      addresses.add(address);
      port = address.port;
    }
    Collections.reverse(addresses);
    return Destination.jdbc(SCHEME, addresses, databaseName(database));
  }
}
