package io.seawall.it.jdbc.app;

/** What a {@link Session} can be told to do, with the arguments that follow. */
public enum Step {
  /** Pool, URL, user, password. */
  OPEN,
  /** A driver's data source class, URL, user, password, and whether to put HikariCP before it. */
  OPEN_VENDOR,
  /** The class of a driver's pooled or XA data source, URL, user, password. */
  OPEN_POOLED,
  /** URL, user, password, and the query with which c3p0 checks a connection after a failure. */
  OPEN_CHECKING,
  /** DBCP or Tomcat, URL, user, password, and the query that checks each of ten connections. */
  OPEN_FULL,
  /** URL, user, password. Its pool checks a connection only once the borrower is interrupted. */
  OPEN_CHECKING_LATE,
  /** A MariaDB URL, to connect to through the driver's own API. */
  OPEN_UNSEEN,
  /** A step and its arguments, to run with {@link Billing} on the stack. */
  AS_BILLING,
  /** The milliseconds of its deadline. Later steps run within this incoming request. */
  ENTER_REQUEST,
  LEAVE_REQUEST,
  BORROW,
  BORROW_ON_A_VIRTUAL_THREAD,
  /** Borrows a connection and puts it aside. */
  HOLD,
  RELEASE_HELD,
  /** A name. The first session to give it lends its connection to the second. */
  SHARE,
  BEGIN,
  /** SQL. */
  EXECUTE,
  /** SQL, and the seconds for the driver's own query timeout. */
  EXECUTE_WITH_TIMEOUT,
  /** SQL, and the value that it must give. */
  EXPECT,
  /** The SQL of each statement in a batch. */
  BATCH,
  /** SQL, to prepare and ask for the types of its parameters. */
  DESCRIBE,
  /** SQL, fetch size. Reads the first row. */
  QUERY,
  /** Reads the remaining rows. The time reported is that of the last {@code next()}. */
  READ_ROWS,
  /** SQL, fetch size. Moves to the last row of a result that scrolls. */
  QUERY_LAST,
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
  /** True or false. */
  READ_ONLY,
  SERIALIZABLE,
  SAVEPOINT,
  ROLLBACK_TO_SAVEPOINT,
  AUTO_COMMIT,
  COMMIT,
  ROLLBACK,
  /** Begins a global transaction with Narayana. */
  GLOBAL_BEGIN,
  /** The class of an XA data source, URL, user, password. Later steps use its new connection. */
  ENLIST,
  /** Later steps use the first connection that was enlisted. */
  USE_FIRST_BRANCH,
  GLOBAL_COMMIT,
  GLOBAL_ROLLBACK,
  /** Has Narayana complete the branches that are in doubt. */
  RECOVER,
  CLOSE,
  CLOSE_POOL
}
