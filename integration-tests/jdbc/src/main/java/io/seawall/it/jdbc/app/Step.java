package io.seawall.it.jdbc.app;

/** What a {@link Session} can be told to do, with the arguments that follow. */
public enum Step {
  /** Pool, URL, user, password. */
  OPEN,
  BORROW,
  /** Borrows a connection and puts it aside. */
  HOLD,
  RELEASE_HELD,
  BEGIN,
  /** SQL. */
  EXECUTE,
  /** SQL, fetch size. Reads the first row. */
  QUERY,
  /** Reads the remaining rows. The time reported is that of the last {@code next()}. */
  READ_ROWS,
  /** SQL with one parameter, and the length of the text to bind to it. */
  PREPARE,
  EXECUTE_PREPARED,
  COMMIT,
  ROLLBACK,
  CLOSE,
  CLOSE_POOL
}
