package io.seawall.client.tcp;

import io.seawall.client.socket.Transports;
import java.io.Closeable;

/** Closes a socket for a named method's timeout, as a timeout of its own would. */
public final class Cuts {
  private Cuts() {}

  /** A request whose write is cut can never arrive whole, but earlier messages still must. */
  public static void close(Closeable carrier, boolean inAWrite) {
    Connection connection = Connection.BY_CARRIER.get(carrier);
    if (connection != null) {
      connection.cut(carrier);
    } else if (inAWrite) {
      Transports.closeInOrder(carrier);
    } else {
      Transports.cut(carrier);
    }
  }
}
