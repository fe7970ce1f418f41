package io.seawall.client.jdbc.connection;

/** Until a first connection is broken or doomed, a return to a pool needs no look at it. */
public final class DamagedConnections {
  private static volatile boolean seen;

  private DamagedConnections() {}

  public static boolean everExisted() {
    return seen;
  }

  static void noteOne() {
    seen = true;
  }
}
