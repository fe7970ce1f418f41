package io.seawall.policy.destination;

import io.seawall.jvm.log.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A host as the application wrote it, never resolved, and a port. */
public final class Address {
  /** For a port that the driver looks up itself, such as that of a named SQL Server instance. */
  public static final int UNKNOWN_PORT = -1;

  /** In lower case; an IPv6 address has no brackets. */
  public final String host;

  public final int port;

  public Address(String host, int port) {
    boolean bracketed = host.startsWith("[") && host.endsWith("]");
    this.host = (bracketed ? host.substring(1, host.length() - 1) : host).toLowerCase(Locale.ROOT);
    this.port = port;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address
        && port == ((Address) other).port
        && host.equals(((Address) other).host);
  }

  @Override
  public int hashCode() {
    return 31 * host.hashCode() + port;
  }

  @Override
  public String toString() {
    String name = host.indexOf(':') < 0 ? host : "[" + host + "]";
    return Text.printable(port == UNKNOWN_PORT ? name : name + ":" + port);
  }
}
