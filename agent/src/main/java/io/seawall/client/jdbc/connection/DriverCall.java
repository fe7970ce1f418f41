package io.seawall.client.jdbc.connection;

import io.seawall.client.jdbc.sql.Sql;
import java.sql.Connection;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A call in flight in a driver, with what a timeout needs in order to end it. */
public interface DriverCall {
  ConnectionState state();

  /** Null only once it has been collected. */
  @Nullable Connection connection();

  /** What to cancel, or null to close the connection at once. */
  @Nullable Statement statement();

  /** The SQL that runs, or whose results are read. */
  default Sql sql() {
    return Sql.QUERY;
  }

  /** The driver has passed the call on to another of its statements. */
  default void reached(Statement inner) {}
}
