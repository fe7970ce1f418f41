package io.seawall.policy.destination;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The further hosts that a JDBC URL names in its properties, for the driver to fail over to. */
final class Standbys {
  private static final String DB2_HOSTS = "clientreroutealternateservername";
  private static final String DB2_PORTS = "clientreroutealternateportnumber";

  /** Of SQL Server, DB2, Sybase and Vertica. */
  private static final List<String> LISTS =
      Arrays.asList("failoverpartner", DB2_HOSTS, "secondary_server_hostport", "backupservernode");

  private static final Pattern OF_HOSTS =
      Pattern.compile(
          "(failover|alternate|backup|secondary|standby).{0,20}(server|host|node)(name)?(s|list)?$");

  private Standbys() {}

  /** A property that seems to name hosts, and is not read, leaves the URL read only in part. */
  static Destination addTo(Destination primary, UrlProperties properties, int defaultPort) {
    List<Address> addresses = new ArrayList<>(primary.addresses);
    boolean whole = true;
    for (String name : LISTS) {
      List<Address> more = hosts(name, properties, defaultPort);
      if (more == null) {
        whole = false;
      } else {
        more.removeAll(addresses);
        addresses.addAll(more);
      }
    }
    for (String name : properties.names()) {
      whole &= LISTS.contains(name) || !OF_HOSTS.matcher(name).find();
    }
    Destination all = Destination.jdbc(primary.driver, addresses, primary.database);
    return whole ? all : all.inPart();
  }

  private static @Nullable List<Address> hosts(
      String name, UrlProperties properties, int defaultPort) {
    String value = properties.get(name);
    if (value.indexOf('\\') >= 0) {
      return HostList.parse(UrlText.before(value, "\\"), Address.UNKNOWN_PORT);
    }
    List<Address> hosts = HostList.parse(value, defaultPort);
    if (hosts != null && name.equals(DB2_HOSTS)) {
      String[] ports = properties.get(DB2_PORTS).split(",", -1);
      for (int i = 0; i < Math.min(hosts.size(), ports.length); i++) {
        int port = HostList.port(ports[i].trim());
        hosts.set(i, new Address(hosts.get(i).host, port == 0 ? defaultPort : port));
      }
    }
    return hosts;
  }
}
