package io.seawall.client.jdbc.driver;

import static java.util.Objects.requireNonNull;

import io.seawall.client.jdbc.sql.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Whether a transaction was open at the server's last reply, which JDBC has no way to ask. */
public final class ServerStatus {
  private static final int MYSQL_IN_TRANSACTION = 1;
  private static final int MYSQL_AUTO_COMMIT = 2;

  private ServerStatus() {}

  /** Reads what the driver has stored, with no round trip. False for a driver that stores none. */
  public static boolean showsNoTransaction(Vendor vendor, Connection connection) {
    try {
      switch (vendor) {
        case POSTGRESQL:
          return String.valueOf(Reflection.call(connection, "getTransactionState")).equals("IDLE");
        case MARIADB:
          return !mariaDbHasOne(connection);
        case MYSQL:
          // The driver clears every flag at a ping, and while it streams rows.
          return (mySqlFlags(connection) & (MYSQL_IN_TRANSACTION | MYSQL_AUTO_COMMIT))
              == MYSQL_AUTO_COMMIT;
        default:
          return false;
      }
    } catch (ReflectiveOperationException | SQLException anotherVersion) {
      return false;
    }
  }

  /** Also true while the flags are cleared, so it only confirms what the SQL has suggested. */
  public static boolean mySqlShowsNoAutoCommit(Connection connection) {
    try {
      return (mySqlFlags(connection) & MYSQL_AUTO_COMMIT) == 0;
    } catch (ReflectiveOperationException
        | SQLException
        | RuntimeException anotherVersionOrClosed) {
      return false;
    }
  }

  private static boolean mariaDbHasOne(Connection connection)
      throws ReflectiveOperationException, SQLException {
    if (MariaDbPool.isOfVersion2(connection)) {
      return Boolean.TRUE.equals(
          Reflection.call(Reflection.get(connection, "protocol"), "inTransaction"));
    }
    Object context = Reflection.call(connection, "getContext");
    return (flags(context, "getServerStatus") & MYSQL_IN_TRANSACTION) != 0;
  }

  private static int mySqlFlags(Connection connection)
      throws ReflectiveOperationException, SQLException {
    if (MySqlSession.isOfVersion5(connection)) {
      return flags(Reflection.call(connection, "getIO"), "getServerStatus");
    }
    Object session = Reflection.call(connection, "getSession");
    return flags(Reflection.call(session, "getServerSession"), "getStatusFlags");
  }

  private static int flags(@Nullable Object owner, String getter)
      throws ReflectiveOperationException, SQLException {
    return ((Number) requireNonNull(Reflection.call(owner, getter))).intValue();
  }
}
