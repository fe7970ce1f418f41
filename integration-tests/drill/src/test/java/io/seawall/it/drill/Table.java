package io.seawall.it.drill;

import io.seawall.it.support.DatabaseServer;
import java.sql.SQLException;
import java.util.Collection;

/** Has no key, so that a doubled write would show. */
final class Table {
  final DatabaseServer server;
  private final String database;

  Table(DatabaseServer server) throws SQLException {
    this.server = server;
    database = server.createDatabase("create table entries (entry varchar(40), note varchar(40))");
  }

  String url(int port) {
    String url = server.url(port, database);
    return url
        + (url.contains("?") ? "&" : "?")
        + "user="
        + DatabaseServer.USER
        + "&password="
        + DatabaseServer.PASSWORD;
  }

  Collection<String> entries() throws SQLException {
    return server.query(database, "select entry from entries");
  }
}
