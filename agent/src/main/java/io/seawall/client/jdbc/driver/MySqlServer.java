package io.seawall.client.jdbc.driver;

import io.seawall.client.jdbc.sql.SqlErrors;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Which server a connection to MySQL or MariaDB has reached, and its session's id there. */
public final class MySqlServer {
  /** The high bits of {@code uuid_short} are the start time. A restart reuses session ids. */
  private static final String QUESTION =
      "/* seawall */ select connection_id(),"
          + " concat_ws(' ', @@hostname, @@port, @@server_id, uuid_short() >> 24)";

  public final long session;
  private final String name;

  private MySqlServer(long session, String name) {
    this.session = session;
    this.name = name;
  }

  /** Null if the query is not answered, as some proxies do not answer it. */
  public static @Nullable MySqlServer ask(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(QUESTION)) {
      return row.next() ? new MySqlServer(row.getLong(1), String.valueOf(row.getString(2))) : null;
    } catch (SQLException failure) {
      if (SqlErrors.blamesDestination(failure)) {
        throw failure;
      }
      return null;
    }
  }

  public boolean isSameAs(@Nullable MySqlServer other) {
    return other != null && name.equals(other.name);
  }
}
