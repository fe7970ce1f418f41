package io.seawall.policy.destination;

import static io.seawall.policy.destination.UrlText.before;
import static io.seawall.policy.destination.UrlText.databaseName;

import java.util.ArrayList;
import java.util.List;

/** Reads {@code host\instance:port;name=value}, where properties override what precedes them. */
final class SqlServerUrl {
  private static final String SCHEME = "jdbc:sqlserver";
  private static final int DEFAULT_PORT = 1433;

  private SqlServerUrl() {}

  static Destination read(String remote) {
    String location = before(remote, ";");
    UrlProperties properties = new UrlProperties(UrlText.after(remote, ";"), ';', "{");
    String server = before(location, "\\");
    int portAt = location.indexOf(':', server.length());
    boolean named =
        server.length() < location.length() || properties.names().contains("instancename");
    String withoutInstance = server + (portAt < 0 ? "" : location.substring(portAt));
    int port = named ? Address.UNKNOWN_PORT : DEFAULT_PORT;
    Destination plain = NetworkUrl.read(SCHEME, withoutInstance, port);
    if (!plain.recognised
        || location.indexOf('@') >= 0
        || NetworkUrl.mayEndInAPassword(before(withoutInstance, "/"), properties.text)) {
      return Destination.unrecognised(SCHEME);
    }
    Address written = plain.addresses.isEmpty() ? new Address("", port) : plain.addresses.get(0);
    String host = properties.get("servername", "server");
    host = host.isEmpty() ? written.host : host;
    int chosenPort = host.indexOf('\\') < 0 ? written.port : Address.UNKNOWN_PORT;
    List<Address> addresses = new ArrayList<>();
    if (!host.isEmpty()) {
      Address address =
          HostList.address(before(host, "\\"), properties.get("portnumber", "port"), chosenPort);
      if (address == null) {
        return Destination.unrecognised(SCHEME);
      }
      addresses.add(address);
      addresses.addAll(
          plain.addresses.subList(Math.min(1, plain.addresses.size()), plain.addresses.size()));
    }
    String database = properties.get("databasename", "database");
    return Standbys.addTo(
        Destination.jdbc(
            SCHEME, addresses, database.isEmpty() ? plain.database : databaseName(database)),
        properties,
        DEFAULT_PORT);
  }
}
