package io.seawall.policy.destination;

import static io.seawall.policy.destination.UrlText.after;
import static io.seawall.policy.destination.UrlText.before;
import static io.seawall.policy.destination.UrlText.databaseName;

import java.util.List;

/** Reads {@code hosts/database} and its properties, the form that most JDBC URLs come down to. */
final class NetworkUrl {
  private NetworkUrl() {}

  /** Reads what follows the two slashes. */
  static Destination read(String scheme, String remote, int defaultPort) {
    String location = before(remote, "?;");
    String tail = remote.substring(location.length());
    Destination found = read(scheme, location, UrlProperties.of(tail), defaultPort);
    // As in a:1;b:2/orders, which may as well be a piece of a password.
    String stray = before(after(tail, ";"), ";?=");
    boolean hostsMayGoOn =
        tail.startsWith(";") && location.indexOf('/') < 0 && UrlText.hasAny(stray, ":/");
    return hostsMayGoOn ? found.inPart() : found;
  }

  static Destination read(
      String scheme, String location, UrlProperties properties, int defaultPort) {
    String hosts = before(location, "/");
    String path = after(location, "/");
    if (path.indexOf('=') > path.indexOf(':')) {
      path = before(path, ":"); // Derby, for one, may start its properties with a colon.
    }
    String later = after(location, "/").substring(path.length()) + properties.text;
    // Only MySQL has a login for each host. Elsewhere the first @ may be part of the password.
    boolean twoLogins =
        hosts.indexOf('@') < hosts.lastIndexOf('@')
            && hosts.indexOf(',') >= 0
            && !scheme.equals("jdbc:mysql");
    boolean nestedUrl = hosts.endsWith(":") && path.startsWith("/");
    if (twoLogins || nestedUrl || path.indexOf('@') >= 0 || mayEndInAPassword(hosts, later)) {
      return Destination.unrecognised(scheme);
    }
    // PostgreSQL lets properties override the rest. Elsewhere they only fill a gap.
    boolean overrides = scheme.equals("jdbc:postgresql");
    String host = properties.get("host", "pghost", "servername", "server");
    String database =
        overrides
            ? properties.get("dbname", "pgdbname")
            : properties.get("databasename", "database name", "database", "dbname", "db");
    int port = HostList.port(properties.get("port", "pgport", "portnumber", "dbs_port"));
    List<Address> addresses =
        HostList.parse(choose(hosts, host, overrides), port == 0 ? defaultPort : port);
    if (addresses == null) {
      return Destination.unrecognised(scheme);
    }
    String name = choose(path, database, overrides);
    return Standbys.addTo(
        Destination.jdbc(scheme, addresses, databaseName(name)), properties, defaultPort);
  }

  private static String choose(String written, String property, boolean overrides) {
    return written.isEmpty() || (overrides && !property.isEmpty()) ? property : written;
  }

  /** Outside a property's value, a later @ may end a password that holds a delimiter. */
  static boolean mayEndInAPassword(String hosts, String later) {
    int at = later.indexOf('@');
    boolean emptyPort = (hosts + ",").replace(" ", "").contains(":,");
    return (emptyPort && (at >= 0 || hosts.indexOf('@') >= 0))
        || (at >= 0 && (hosts.indexOf('@') >= 0 || later.lastIndexOf('=', at) < 0));
  }
}
