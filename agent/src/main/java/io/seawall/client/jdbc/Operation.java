package io.seawall.client.jdbc;

/** What a hooked JDBC method does. Public, since the adapter for XA may be in another loader. */
public enum Operation {
  /** {@code Driver.connect}. */
  LOGIN,
  /** A {@code DataSource} of any kind is asked for a connection. */
  BORROW,
  /** A pool takes a connection back. */
  RETURN_TO_POOL,
  /** MariaDB's own pool is about to log in, which it does past its {@code Driver}. */
  POOL_LOGS_IN,
  /** WildFly's pool asks whether an exception has broken a connection. */
  IS_FATAL,

  EXECUTE,
  EXECUTE_UPDATE,
  EXECUTE_BATCH,
  /** Asks the server for the types of a prepared statement's parameters or columns. */
  DESCRIBE,
  MORE_RESULTS,
  CLOSE_STATEMENT,
  NEXT,
  /** Any other move in a result set, or a question about its end. It may fetch many rows. */
  SCROLL,
  CLOSE_ROWS,

  /** Waits only where a driver answers a lost connection by logging in again. */
  CREATE_STATEMENT,
  PREPARE,
  COMMIT,
  ROLLBACK,
  SET_SAVEPOINT,
  ROLLBACK_TO_SAVEPOINT,
  SET_AUTO_COMMIT,
  SET_READ_ONLY,
  SET_ISOLATION,
  IS_VALID,
  CLOSE,
  /** Any other call on a connection that can wait on the network. */
  CONFIGURE,

  XA_START,
  XA_END,
  XA_PREPARE,
  XA_COMMIT,
  XA_ROLLBACK,
  /** {@code recover} and {@code forget}. */
  XA_RECOVERY,

  /** Setting or reading a statement's own timeout, for which H2 asks its server. */
  QUERY_TIMEOUT,
  /** Only watched, for the socket that it opens. */
  CANCEL,
  /** Only watched, for a parameter that cannot be sent twice. */
  BIND,
  /** Only watched, for what the batch will do. */
  ADD_BATCH,
  CLEAR_BATCH,
  /** Only watched, to tell a driver's wrapper from its connection. */
  GET_METADATA;

  boolean executes() {
    return this == EXECUTE || this == EXECUTE_UPDATE || this == EXECUTE_BATCH;
  }

  boolean fetches() {
    return this == NEXT || this == SCROLL;
  }

  boolean endsTransaction() {
    return this == COMMIT
        || this == ROLLBACK
        || this == XA_PREPARE
        || this == XA_COMMIT
        || this == XA_ROLLBACK;
  }

  /** Whether it frees something, as a close does, and so must run even after a deadline. */
  boolean releases() {
    switch (this) {
      case ROLLBACK:
      case ROLLBACK_TO_SAVEPOINT:
      case CLOSE:
      case CLOSE_STATEMENT:
      case CLOSE_ROWS:
      // A deadline that cut one of these could leave the branches of a transaction half done.
      case XA_START:
      case XA_END:
      case XA_PREPARE:
      case XA_COMMIT:
      case XA_ROLLBACK:
      case XA_RECOVERY:
        return true;
      default:
        return false;
    }
  }
}
