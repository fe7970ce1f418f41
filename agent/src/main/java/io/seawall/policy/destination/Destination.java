package io.seawall.policy.destination;

import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a call goes. It holds no credentials, so it is safe to print. */
public final class Destination {
  /** This service itself, for the limits on incoming requests. */
  public static final Destination INBOUND =
      new Destination(Protocol.HTTP, "inbound", Collections.<Address>emptyList(), null, true);

  public final Protocol protocol;

  /** Empty for an embedded database, an alias or a URL of which nothing was understood. */
  public final List<Address> addresses;

  /** The database, service name, SID or alias of a JDBC URL. */
  public final @Nullable String database;

  /** False for a JDBC URL that is not understood, or only in part. */
  public final boolean recognised;

  /** Stands in for the addresses where there are none, such as {@code jdbc:h2} or a class. */
  public final String scheme;

  /** The scheme, also where there are addresses. It plays no part in equality. */
  final String driver;

  private final int hash;

  private Destination(
      Protocol protocol,
      String scheme,
      List<Address> addresses,
      @Nullable String database,
      boolean recognised) {
    this.protocol = protocol;
    this.scheme = addresses.isEmpty() ? scheme : "";
    this.driver = scheme;
    this.addresses = addresses;
    this.database = database;
    this.recognised = recognised;
    int where = addresses.isEmpty() ? scheme.hashCode() : addresses.get(0).hashCode();
    this.hash = 31 * where + Objects.hashCode(database);
  }

  public static Destination of(Protocol protocol, String host, int port) {
    return new Destination(
        protocol, "", Collections.singletonList(new Address(host, port)), null, true);
  }

  /** The methods of a class or interface, by its binary name. */
  public static Destination ofClass(String name) {
    return new Destination(Protocol.CALL, name, Collections.<Address>emptyList(), null, true);
  }

  public static Destination http(String host, int port) {
    return of(Protocol.HTTP, host, port);
  }

  /** A negative port is the scheme's usual one. */
  public static Destination http(@Nullable String scheme, String host, int port) {
    return http(host, port >= 0 ? port : "https".equalsIgnoreCase(scheme) ? 443 : 80);
  }

  /** Reads any JDBC URL, and never throws. */
  public static Destination jdbc(String url) {
    return JdbcUrl.parse(url);
  }

  static Destination jdbc(String scheme, List<Address> addresses, @Nullable String database) {
    return new Destination(
        Protocol.JDBC,
        scheme,
        Collections.unmodifiableList(new ArrayList<>(addresses)),
        database,
        true);
  }

  static Destination unrecognised(String scheme) {
    return new Destination(Protocol.JDBC, scheme, Collections.<Address>emptyList(), null, false);
  }

  /** The same, for a URL that may name further hosts or databases. */
  Destination inPart() {
    return new Destination(protocol, driver, addresses, database, false);
  }

  Destination withDatabase(String name) {
    return new Destination(protocol, driver, addresses, UrlText.databaseName(name), recognised);
  }

  /** What to tell the user about a URL that is not {@link #recognised}. */
  public String whatIsMissed() {
    return addresses.isEmpty() && database == null
        ? "a " + driver + " URL is not understood, so it matches no host or database"
        : "a "
            + driver
            + " URL is understood only as far as "
            + this
            + ", so it matches no further host or database that it names";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (other == this) {
      return true;
    }
    if (!(other instanceof Destination)) {
      return false;
    }
    Destination that = (Destination) other;
    if (protocol != that.protocol
        || recognised != that.recognised
        || !scheme.equals(that.scheme)
        || !Objects.equals(database, that.database)
        || addresses.size() != that.addresses.size()) {
      return false;
    }
    // By index, since List.equals allocates two iterators and this runs on every call.
    for (int i = 0; i < addresses.size(); i++) {
      if (!addresses.get(i).equals(that.addresses.get(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /**
   * Such as {@code api:443}, {@code a:5432,b:5433/orders} or {@code jdbc:h2/test}. Any other
   * protocol comes first, as in {@code tcp://api:443}. This text names a destination in MBeans, the
   * log and {@code status}, where two protocols on one port must not look alike.
   */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(protocol.coveredByDefault ? "" : protocol.word + "://");
    text.append(scheme);
    for (int i = 0; i < addresses.size(); i++) {
      text.append(i == 0 ? "" : ",").append(addresses.get(i));
    }
    return database == null ? text.toString() : text + "/" + Text.printable(database);
  }
}
