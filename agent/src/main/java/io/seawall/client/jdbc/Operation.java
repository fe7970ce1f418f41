package io.seawall.client.jdbc;

/** What a hooked JDBC method does. */
enum Operation {
  /** {@code Driver.connect}. */
  LOGIN,

  /** A {@code DataSource} of any kind is asked for a connection. */
  BORROW,

  EXECUTE,
  EXECUTE_BATCH,
  MORE_RESULTS,
  CLOSE_STATEMENT,
  NEXT,
  CLOSE_ROWS,

  PREPARE,
  COMMIT,
  ROLLBACK,
  SET_SAVEPOINT,
  ROLLBACK_TO_SAVEPOINT,
  SET_AUTO_COMMIT,
  IS_VALID,
  CLOSE,

  /** Any other call on a connection that can wait on the network. */
  CONFIGURE,

  /** Setting or reading a statement's own timeout, for which H2 asks its server. */
  QUERY_TIMEOUT,
  /** Only watched, for the socket that it opens. */
  CANCEL,
  /** Only watched, for a parameter that cannot be sent twice. */
  BIND,

  /** Only watched, for SQL that opens a transaction. */
  ADD_BATCH,

  /** Only watched, to tell a pool's connection from a driver's. */
  GET_METADATA;

  /** Whether it gives something back, and so must run even after a deadline. */
  boolean releases() {
    return this == ROLLBACK
        || this == ROLLBACK_TO_SAVEPOINT
        || this == CLOSE
        || this == CLOSE_STATEMENT
        || this == CLOSE_ROWS;
  }
}
