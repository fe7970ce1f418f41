package io.seawall.client.jdbc;

import io.seawall.client.jdbc.connection.ConnectionState;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.guard.Guard;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A driver's result set that is read under a policy, or within a named method. It keeps none of the
 * driver's objects alive.
 */
final class TimedResultSet extends RecentResultSets.Entry implements DriverCall {
  final @Nullable Guard guard;
  private final ConnectionState state;
  private final Sql sql;
  private final WeakReference<Statement> statement;
  private final WeakReference<Connection> connection;

  TimedResultSet(
      ResultSet rows,
      @Nullable Guard guard,
      ConnectionState state,
      Statement statement,
      Connection connection) {
    super(rows);
    this.guard = guard;
    this.state = state;
    sql = state.latestSql;
    this.statement = new WeakReference<>(statement);
    this.connection = new WeakReference<>(connection);
  }

  @Override
  public Sql sql() {
    return sql;
  }

  @Override
  public ConnectionState state() {
    return state;
  }

  @Override
  public @Nullable Connection connection() {
    Connection given = connection.get();
    // MySQL's multi-host statements give a new proxy each time.
    return given != null ? given : state.connection();
  }

  @Override
  public @Nullable Statement statement() {
    return statement.get();
  }
}
