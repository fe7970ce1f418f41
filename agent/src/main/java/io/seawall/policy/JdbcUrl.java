package io.seawall.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hosts and the database in a JDBC URL. Where a part could be a piece of a password, the
 * URL is reported as not recognised rather than guessed at.
 */
final class JdbcUrl {
  private static final int EMBEDDED = -2;
  private static final int UNKNOWN_DRIVER = -3;

  private JdbcUrl() {}

  static Destination parse(String written) {
    String url = written.trim();
    int colon = url.indexOf(':');
    if (colon < 0 || !url.regionMatches(true, 0, "jdbc", 0, 4)) {
      return Destination.unrecognised("jdbc");
    }
    // Wrappers such as p6spy and otel put their names before the driver's, so skip to a known one.
    String scheme = "jdbc";
    boolean container = false;
    int at = colon + 1;
    for (int end = wordEnd(url, at); end > 0; end = wordEnd(url, at)) {
      String word = url.substring(at, end).toLowerCase(Locale.ROOT);
      at = end + 1;
      if (defaultPort(word) != UNKNOWN_DRIVER) {
        return ofDriver(word, url.substring(at), container);
      }
      scheme = scheme.equals("jdbc") ? "jdbc:" + word : scheme;
      container |= word.equals("tc");
    }
    return url.startsWith("//", at)
        ? ofNetwork(scheme, url.substring(at + 2), Address.UNKNOWN_PORT)
        : Destination.unrecognised(scheme);
  }

  private static int defaultPort(String driver) {
    switch (driver) {
      case "postgresql":
      case "pgsql":
        return 5432;
      case "mysql":
      case "mariadb":
        return 3306;
      case "sqlserver":
        return 1433;
      case "oracle":
        return 1521;
      case "db2":
        return 50000;
      case "redshift":
        return 5439;
      case "h2":
        return 9092;
      case "hsqldb":
        return 9001;
      case "derby":
        return 1527;
      case "sqlite":
      case "duckdb":
        return EMBEDDED;
      default:
        return UNKNOWN_DRIVER;
    }
  }

  private static Destination ofDriver(String driver, String rest, boolean container) {
    String scheme = "jdbc:" + driver;
    int port = defaultPort(driver);
    if (driver.equals("oracle") && !container) {
      return OracleUrl.parse(rest);
    }
    // Skips a mode or version: "loadbalance:", "tcp:", "8.0:".
    int at = 0;
    for (int end = wordEnd(rest, at); end > 0; end = wordEnd(rest, at)) {
      at = end + 1;
    }
    if (port == EMBEDDED || !rest.startsWith("//", at) || rest.startsWith("file:")) {
      return ofLocal(driver, rest);
    }
    String remote = rest.substring(at + 2);
    Destination found =
        driver.equals("sqlserver") ? ofSqlServer(remote, port) : ofNetwork(scheme, remote, port);
    // Testcontainers ignores the host in its URLs.
    return container && found.recognised
        ? Destination.jdbc(scheme, Collections.<Address>emptyList(), found.database)
        : found;
  }

  /** An embedded database, or PostgreSQL's form that leaves the host to the driver's settings. */
  private static Destination ofLocal(String driver, String rest) {
    String scheme = "jdbc:" + driver;
    String name = before(rest, ";?");
    boolean embedded =
        defaultPort(driver) == EMBEDDED
            || driver.equals("h2")
            || driver.equals("hsqldb")
            || driver.equals("derby");
    boolean hostless = driver.equals("postgresql") && before(name, ":/").equals(name);
    if (!(embedded || hostless) || !before(name, "@=").equals(name)) {
      return Destination.unrecognised(scheme);
    }
    return Destination.jdbc(
        scheme, Collections.<Address>emptyList(), databaseName(withoutStorage(name)));
  }

  /** Reads {@code hosts/database?properties}. */
  private static Destination ofNetwork(String scheme, String remote, int defaultPort) {
    String location = before(remote, "?;");
    String properties = remote.substring(location.length());
    String hosts = before(location, "/");
    String path = location.substring(Math.min(hosts.length() + 1, location.length()));
    if (scheme.equals("jdbc:h2")) {
      path = withoutStorage(path);
    } else if (path.indexOf('=') > path.indexOf(':')) {
      path = before(path, ":"); // DB2 starts its properties with a colon.
    }
    // Outside a property's value, a later @ may end a password that holds a delimiter.
    int laterAt = properties.indexOf('@');
    boolean ambiguous =
        path.indexOf('@') >= 0
            || (laterAt >= 0
                && (hosts.indexOf('@') >= 0 || properties.lastIndexOf('=', laterAt) < 0));
    List<Address> addresses = ambiguous ? null : HostList.parse(hosts, defaultPort);
    return addresses == null
        ? Destination.unrecognised(scheme)
        : Destination.jdbc(scheme, addresses, databaseName(path));
  }

  /** Reads {@code host\instance:port;name=value}, where properties override what precedes them. */
  private static Destination ofSqlServer(String remote, int defaultPort) {
    String scheme = "jdbc:sqlserver";
    String location = before(remote, ";");
    Map<String, String> properties = semicolonProperties(remote.substring(location.length()));
    String server = before(location, "\\");
    int portAt = location.indexOf(':', server.length());
    boolean named = server.length() < location.length() || properties.containsKey("instancename");
    String withoutInstance = server + (portAt < 0 ? "" : location.substring(portAt));
    int port = named ? Address.UNKNOWN_PORT : defaultPort;
    Destination plain = ofNetwork(scheme, withoutInstance, port);
    if (!plain.recognised || location.indexOf('@') >= 0 || before(remote, "=").indexOf('@') >= 0) {
      return Destination.unrecognised(scheme);
    }
    Address written = plain.addresses.isEmpty() ? new Address("", port) : plain.addresses.get(0);
    String host = either(properties, "servername", "server", written.host);
    int chosenPort = host.indexOf('\\') < 0 ? written.port : Address.UNKNOWN_PORT;
    List<Address> addresses = new ArrayList<>();
    if (!host.isEmpty()) {
      Address address =
          HostList.address(
              before(host, "\\"), either(properties, "portnumber", "port", ""), chosenPort);
      if (address == null) {
        return Destination.unrecognised(scheme);
      }
      addresses.add(address);
    }
    String database =
        either(
            properties, "databasename", "database", plain.database == null ? "" : plain.database);
    return Destination.jdbc(scheme, addresses, databaseName(database));
  }

  /** A value in braces may hold semicolons, and a closing brace if it is doubled. */
  private static Map<String, String> semicolonProperties(String text) {
    Map<String, String> properties = new HashMap<>();
    int at = 0;
    for (int equals = text.indexOf('='); equals >= 0; equals = text.indexOf('=', at)) {
      String name = text.substring(text.lastIndexOf(';', equals) + 1, equals);
      int start = equals + 1;
      while (text.startsWith(" ", start)) {
        start++;
      }
      boolean braced = text.startsWith("{", start);
      int end = text.indexOf(braced ? '}' : ';', start);
      while (braced && end >= 0 && text.startsWith("}}", end)) {
        end = text.indexOf('}', end + 2);
      }
      at = end < 0 ? text.length() : end;
      properties.put(
          name.trim().toLowerCase(Locale.ROOT),
          text.substring(braced ? start + 1 : start, at).trim());
    }
    return properties;
  }

  private static String either(
      Map<String, String> properties, String name, String synonym, String otherwise) {
    return properties.getOrDefault(name, properties.getOrDefault(synonym, otherwise));
  }

  /** Drops the {@code mem:} or {@code file:} before the name of an embedded database. */
  private static String withoutStorage(String name) {
    int end = wordEnd(name, 0);
    return end > 1 ? name.substring(end + 1) : name; // One letter is a Windows drive.
  }

  /** The name, or null if there is none or it looks like properties or credentials. */
  static @Nullable String databaseName(String text) {
    String name = text.trim();
    return name.isEmpty() || !before(name, "=@").equals(name) ? null : name;
  }

  /** The text up to the first of the delimiters, or all of it. */
  static String before(String text, String delimiters) {
    for (int i = 0; i < text.length(); i++) {
      if (delimiters.indexOf(text.charAt(i)) >= 0) {
        return text.substring(0, i);
      }
    }
    return text;
  }

  /** The index of the colon that ends a scheme word, or -1 if no such word starts here. */
  private static int wordEnd(String url, int start) {
    int at = start;
    while (at < url.length()
        && (Character.isLetterOrDigit(url.charAt(at)) || "+-._".indexOf(url.charAt(at)) >= 0)) {
      at++;
    }
    return at > start && url.startsWith(":", at) ? at : -1;
  }
}
