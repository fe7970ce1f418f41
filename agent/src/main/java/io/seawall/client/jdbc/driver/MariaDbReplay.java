package io.seawall.client.jdbc.driver;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * With {@code transactionReplay}, MariaDB's driver answers a lost connection by running the open
 * transaction again on a new one. After our drop, that would bring back writes which the
 * application has been told to repeat.
 */
public final class MariaDbReplay {
  private MariaDbReplay() {}

  public static void forget(Connection connection) {
    try {
      Object context = Reflection.call(connection, "getContext");
      Reflection.call(Reflection.call(context, "getTransactionSaver"), "clear");
    } catch (ReflectiveOperationException | SQLException notReplaying) {
      // Without the option, and before version 3, nothing is saved.
    }
  }
}
