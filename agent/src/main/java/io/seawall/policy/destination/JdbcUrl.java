package io.seawall.policy.destination;

import static io.seawall.policy.destination.Address.UNKNOWN_PORT;
import static io.seawall.policy.destination.UrlText.before;
import static io.seawall.policy.destination.UrlText.databaseName;
import static io.seawall.policy.destination.UrlText.hasAny;
import static io.seawall.policy.destination.UrlText.wordEnd;

import java.util.Collections;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the driver of a JDBC URL, and hands the rest to the reader of its form. Where a part could
 * be a piece of a password, the URL is reported as not recognised rather than guessed at.
 */
final class JdbcUrl {
  private final String scheme;

  /** What follows the driver's name. */
  private final String rest;

  /** What follows the two slashes, if the URL has them. */
  private final @Nullable String remote;

  private JdbcUrl(String driver, String rest) {
    scheme = "jdbc:" + driver;
    this.rest = rest;
    // Skips a mode or version: "loadbalance:", "tcp:", "8.0:".
    int at = 0;
    for (int end = wordEnd(rest, at); end > 0; end = wordEnd(rest, at)) {
      at = end + 1;
    }
    remote = rest.startsWith("//", at) && !rest.startsWith("file:") ? rest.substring(at + 2) : null;
  }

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
      Destination found = new JdbcUrl(word, url.substring(at)).read(word, container);
      if (found != null) {
        // Testcontainers ignores the host in its URLs.
        return container && found.recognised ? local(found.driver, found.database) : found;
      }
      scheme = scheme.equals("jdbc") ? "jdbc:" + word : scheme;
      container |= word.equals("tc");
    }
    return url.startsWith("//", at)
        ? NetworkUrl.read(scheme, url.substring(at + 2), UNKNOWN_PORT)
        : Destination.unrecognised(scheme);
  }

  /** Null if the word names no driver that is known here. */
  private @Nullable Destination read(String driver, boolean container) {
    switch (driver) {
      case "postgresql":
        return remote == null || (!container && mayStartWithALogin())
            ? withoutHost(5432)
            : network(5432);
      case "pgsql":
        return network(5432);
      case "mysql":
      case "mariadb":
        return network(3306);
      case "redshift":
        return network(5439);
      case "oracle":
        return container ? network(1521) : OracleUrl.parse(rest);
      case "sqlserver":
        return remote == null ? unrecognised() : SqlServerUrl.read(remote);
      case "sap":
        return remote == null ? unrecognised() : VendorUrls.hana(scheme, remote);
      case "snowflake":
        return remote == null ? unrecognised() : VendorUrls.snowflake(scheme, remote);
      case "teradata":
        return remote == null ? unrecognised() : VendorUrls.teradata(scheme, remote);
      case "trino":
      case "presto":
        return remote == null ? unrecognised() : VendorUrls.trino(scheme, remote);
      case "informix-sqli":
        return remote == null ? unrecognised() : VendorUrls.informix(scheme, remote);
      case "informix-direct":
        return remote == null ? unrecognised() : VendorUrls.db2(scheme, remote, UNKNOWN_PORT);
      case "sybase":
        return rest.startsWith("//") ? network(UNKNOWN_PORT) : VendorUrls.jconnect(scheme, rest);
      case "exa":
        return VendorUrls.exasol(scheme, rest.startsWith("//") ? rest.substring(2) : rest);
      case "db2":
        return VendorUrls.db2(scheme, remote == null ? rest : "//" + remote, 50000);
      case "ids":
      case "db2j":
      case "db2os390":
      case "db2os390sqlj":
        return VendorUrls.db2(scheme, remote == null ? rest : "//" + remote, UNKNOWN_PORT);
      case "as400":
        return NetworkUrl.read(scheme, remote == null ? rest : remote, UNKNOWN_PORT);
      case "firebird":
      case "firebirdsql":
        return VendorUrls.firebird(scheme, rest);
      case "h2":
        return remote == null ? embedded() : withoutStorage(network(9092));
      case "hsqldb":
        return remote == null ? embedded() : network(9001);
      case "derby":
        return remote == null ? embedded() : network(1527);
      case "sqlite":
      case "duckdb":
        return embedded();
      default:
        return null;
    }
  }

  private Destination network(int defaultPort) {
    return remote == null ? unrecognised() : NetworkUrl.read(scheme, remote, defaultPort);
  }

  /** What looks like a mode may be a user's name, and the two slashes a piece of the password. */
  private boolean mayStartWithALogin() {
    return !rest.startsWith("//") && !rest.startsWith("aws://") && rest.indexOf('@') >= 0;
  }

  /** PostgreSQL's form that leaves the host to the driver's settings. */
  private Destination withoutHost(int defaultPort) {
    return hasAny(before(rest, ";?"), ":/@=")
        ? unrecognised()
        : NetworkUrl.read(scheme, "/" + rest, defaultPort);
  }

  private Destination embedded() {
    String name = before(rest, ";?");
    if (name.isEmpty()) {
      name = UrlProperties.of(rest).get("databasename");
    }
    return hasAny(name, "@=") ? unrecognised() : withoutStorage(local(scheme, databaseName(name)));
  }

  private Destination unrecognised() {
    return Destination.unrecognised(scheme);
  }

  private static Destination local(String scheme, @Nullable String database) {
    return Destination.jdbc(scheme, Collections.<Address>emptyList(), database);
  }

  /** Drops the {@code mem:} or {@code file:} before the name of a database. */
  private static Destination withoutStorage(Destination found) {
    String name = found.database == null ? "" : found.database;
    int end = wordEnd(name, 0);
    return end > 1 ? found.withDatabase(name.substring(end + 1)) : found; // Not a Windows drive.
  }
}
