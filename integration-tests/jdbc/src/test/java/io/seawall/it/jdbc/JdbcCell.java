package io.seawall.it.jdbc;

import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.support.matrix.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** One fault, met by one driver through one pool. */
record JdbcCell(JdbcFault fault, Driver driver, Pool pool) implements Cell {
  /** Cells whose fault shows only with that one driver and pool. */
  private static final Pattern HARD =
      Pattern.compile(
          "black-hole-close/h2/dbcp|(black-hole-next|lost-reply)/(mariadb|mysql)/tomcat");

  static final long TIMEOUT_MILLIS = 2000;

  /** How long the agent waits for a cancel to end the statement before it closes the socket. */
  static final long CANCEL_GRACE_MILLIS = 500;

  static final List<Pool> POOLS = List.of(Pool.RAW, Pool.HIKARI, Pool.DBCP, Pool.TOMCAT);

  static List<JdbcCell> all() {
    List<JdbcCell> cells = new ArrayList<>();
    for (JdbcFault fault : JdbcFault.values()) {
      for (Driver driver : Driver.values()) {
        for (Pool pool : POOLS) {
          if ((driver.hasServer() || fault == JdbcFault.SILENT_LOGIN)
              && (pool != Pool.RAW || fault != JdbcFault.EMPTY_POOL)) {
            cells.add(new JdbcCell(fault, driver, pool));
          }
        }
      }
    }
    return cells;
  }

  /** Pools take turns, so that each fault meets each driver and each pool, and so do those two. */
  @SuppressWarnings("EnumOrdinal") // Any order gives every pair.
  boolean inSubset() {
    int turn = fault.ordinal() + driver.ordinal();
    return HARD.matcher(toString()).matches()
        || pool.ordinal() == (fault == JdbcFault.EMPTY_POOL ? 1 + turn % 3 : turn % 4);
  }

  /** H2's server does not look for a cancel while it waits for a lock. */
  boolean serverIgnoresCancel() {
    return driver == Driver.H2 && fault == JdbcFault.LOCK_WAIT;
  }

  Ending ending() {
    return serverIgnoresCancel() ? Ending.UNKNOWN_OUTCOME : fault.ending;
  }

  @Override
  public String familyName() {
    return driver.title;
  }

  @Override
  public String clientName() {
    return driver.title;
  }

  @Override
  public long timeoutMillis() {
    return TIMEOUT_MILLIS;
  }

  @Override
  public long graceMillis() {
    return fault.hidesTheCancel() || serverIgnoresCancel() ? CANCEL_GRACE_MILLIS : 0;
  }

  /** Such as {@code lock-wait/pgjdbc-tls/hikari}. */
  @Override
  public String toString() {
    return (fault + "/" + driver + "/" + pool).toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
