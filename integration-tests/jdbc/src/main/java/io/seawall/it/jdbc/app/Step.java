package io.seawall.it.jdbc.app;

/** What a {@link Session} can be told to do, with the arguments that follow. */
public enum Step {
  /** Pool, URL, user, password. */
  OPEN,
  /** A driver's data source class, URL, user, password, and whether to put HikariCP before it. */
  OPEN_VENDOR,
  /** A MariaDB URL, to connect to through the driver's own API. */
  OPEN_UNSEEN,
  /** A step and its arguments, to run with {@link Billing} on the stack. */
  AS_BILLING,
  /** The milliseconds of its deadline. Later steps run within this incoming request. */
  ENTER_REQUEST,
  LEAVE_REQUEST,
  BORROW,
  /** Borrows a connection and puts it aside. */
  HOLD,
  RELEASE_HELD,
  BEGIN,
  /** SQL. */
  EXECUTE,
  /** SQL, and the seconds for the driver's own query timeout. */
  EXECUTE_WITH_TIMEOUT,
  /** SQL, fetch size. Reads the first row. */
  QUERY,
  /** Reads the remaining rows. The time reported is that of the last {@code next()}. */
  READ_ROWS,
  /** SQL with one parameter, and the length of the text to bind to it. */
  PREPARE,
  EXECUTE_PREPARED,
  /** SQL with one parameter, and the length of the stream of text to bind to it. */
  PREPARE_STREAM,
  /** SQL, to prepare and execute. */
  EXECUTE_AS_PREPARED,
  /** Adds the prepared statement, with its parameter as it is, to its batch. */
  ADD_BATCH,
  EXECUTE_BATCH,
  /** Milliseconds to spend on each row. */
  READ_ROWS_SLOWLY,
  CLOSE_ROWS,
  /** Fails if the connection is not valid. */
  VALIDATE,
  SAVEPOINT,
  ROLLBACK_TO_SAVEPOINT,
  AUTO_COMMIT,
  COMMIT,
  ROLLBACK,
  CLOSE,
  CLOSE_POOL
}
