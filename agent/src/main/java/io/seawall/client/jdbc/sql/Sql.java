package io.seawall.client.jdbc.sql;

/** What a text of SQL means for transactions, retries and timeouts. */
public final class Sql {
  /** What it does to the transaction. An unclear text is taken to leave one open. */
  public enum Control {
    NONE,
    BEGIN,
    COMMIT,
    ROLLBACK,
    COMMIT_AND_CHAIN,
    ROLLBACK_AND_CHAIN,
    SAVEPOINT,
    ROLLBACK_TO_SAVEPOINT,
    SETS_AUTO_COMMIT,
    /** Several statements that begin a transaction and then end it. */
    WHOLE_TRANSACTION
  }

  private static final int WRITES = 1;

  /** If the server answers it with an error, none of it took effect. */
  private static final int ATOMIC = 2;

  private static final int REPEATABLE = 4;

  /** Outside PostgreSQL, DDL and procedures can commit the open transaction. */
  private static final int MAY_COMMIT = 8;

  private static final int SAYS_COMMIT = 16;

  /** It only sets or resets the session, as SET does, so no limit may reject it. */
  private static final int RESTORES = 32;

  /** It gives back a lock or a role, which otherwise only the end of the session does. */
  private static final int RELEASES = 64;

  /** It may be clean-up, such as the DROP of a temporary table, so no limit may reject it. */
  private static final int TIDIES = 128;

  /** It takes a lock that outlives the transaction. */
  private static final int LOCKS = 256;

  /** It may stop halfway: {@code set role a; select …; reset role} would keep the role. */
  private static final int HAS_STEPS = 512;

  private static final int OF_ANY_PART =
      WRITES | MAY_COMMIT | SAYS_COMMIT | RELEASES | TIDIES | LOCKS | HAS_STEPS;

  public static final Sql QUERY = new Sql(Control.NONE, ATOMIC | REPEATABLE);
  public static final Sql WRITE = new Sql(Control.NONE, WRITES | ATOMIC | REPEATABLE);

  /** Any other single statement, such as DDL. */
  public static final Sql COMMAND = new Sql(Control.NONE, WRITES | ATOMIC | MAY_COMMIT);

  /** A procedure or a block, which may commit as it goes. */
  static final Sql PROGRAM = new Sql(Control.NONE, WRITES | MAY_COMMIT | HAS_STEPS);

  static final Sql DROP_TABLE = new Sql(Control.NONE, WRITES | ATOMIC | MAY_COMMIT | TIDIES);
  static final Sql PROGRAM_THAT_TIDIES = new Sql(Control.NONE, PROGRAM.traits | TIDIES);

  /** Not atomic, since a lock that it has taken stays when it fails. */
  static final Sql QUERY_THAT_LOCKS = new Sql(Control.NONE, LOCKS);

  static final Sql LOCK_TABLES = new Sql(Control.NONE, ATOMIC | MAY_COMMIT | LOCKS);

  static final Sql SETTING = new Sql(Control.NONE, RESTORES);
  static final Sql RELEASE = new Sql(Control.NONE, RESTORES | RELEASES);
  static final Sql UNLOCK_TABLES = new Sql(Control.NONE, RESTORES | RELEASES | MAY_COMMIT);

  static final Sql BEGIN = new Sql(Control.BEGIN, MAY_COMMIT);
  static final Sql COMMIT = new Sql(Control.COMMIT, SAYS_COMMIT);
  static final Sql COMMIT_AND_CHAIN = new Sql(Control.COMMIT_AND_CHAIN, SAYS_COMMIT);

  /** The second phase of a two-phase commit. */
  static final Sql COMMIT_PREPARED = new Sql(Control.COMMIT, RESTORES);

  static final Sql ROLLBACK = new Sql(Control.ROLLBACK, 0);
  static final Sql ROLLBACK_AND_CHAIN = new Sql(Control.ROLLBACK_AND_CHAIN, 0);
  static final Sql SAVEPOINT = new Sql(Control.SAVEPOINT, 0);
  static final Sql ROLLBACK_TO_SAVEPOINT = new Sql(Control.ROLLBACK_TO_SAVEPOINT, 0);
  static final Sql SETS_AUTO_COMMIT = new Sql(Control.SETS_AUTO_COMMIT, RESTORES | MAY_COMMIT);

  /** A batch of changes to rows. */
  public static final Sql BATCH = WRITE.followedBy(WRITE);

  public final Control control;
  private final int traits;

  private Sql(Control control, int traits) {
    this.control = control;
    this.traits = traits;
  }

  public static Sql of(String text, Vendor vendor) {
    return new SqlReader(text, vendor == Vendor.TRANSACT_SQL).read();
  }

  public boolean begins() {
    return control == Control.BEGIN || control == Control.WHOLE_TRANSACTION;
  }

  public boolean ends() {
    return control == Control.COMMIT
        || control == Control.ROLLBACK
        || control == Control.WHOLE_TRANSACTION;
  }

  public boolean commits() {
    return control == Control.COMMIT || control == Control.COMMIT_AND_CHAIN;
  }

  /** Not for {@code update …; commit}, whose writes need a cancel and the limits like any other. */
  public boolean onlyCommits() {
    return commits() && !writes();
  }

  /** Not for {@code commit; rollback}, which would commit a doomed transaction on its way. */
  public boolean rollsBack() {
    return !has(SAYS_COMMIT)
        && (control == Control.ROLLBACK
            || control == Control.ROLLBACK_AND_CHAIN
            || control == Control.ROLLBACK_TO_SAVEPOINT);
  }

  /** One query or one change of rows. */
  public boolean isRepeatable() {
    return has(REPEATABLE);
  }

  /** Whether it only sets or resets the session, and so begins no transaction. */
  public boolean onlyRestores() {
    return has(RESTORES);
  }

  /** Whether the application has moved on from a failed commit, and is not just cleaning up. */
  public boolean isNewWork() {
    return control == Control.SETS_AUTO_COMMIT
        || !(commits() || onlyRestores() || control == Control.ROLLBACK_TO_SAVEPOINT);
  }

  public boolean writes() {
    return has(WRITES);
  }

  public boolean isQuery() {
    return control == Control.NONE && traits == QUERY.traits;
  }

  public boolean takesALock() {
    return has(LOCKS);
  }

  public boolean releases() {
    return has(RELEASES);
  }

  public boolean mustNotBeRejected() {
    return has(RESTORES | RELEASES | TIDIES) || rollsBack();
  }

  /** Whether its timeout may leave a lock, a role or an open transaction in the session. */
  public boolean leavesTraces(boolean failed, boolean inTransaction) {
    if (!failed) {
      return has(LOCKS);
    }
    return has(RELEASES) || (has(LOCKS) && !has(ATOMIC)) || (has(HAS_STEPS) && !inTransaction);
  }

  /** Whether a driver or server may go on to another part of it after a cancel. */
  public boolean hasParts() {
    return has(WRITES) && !has(ATOMIC);
  }

  /** Whether it can commit what the open transaction has written so far. */
  public boolean mayCommit(Vendor vendor) {
    return has(SAYS_COMMIT) || (has(MAY_COMMIT) && vendor != Vendor.POSTGRESQL);
  }

  /**
   * Whether some of it may be stored although it was cut short outside a transaction.
   *
   * @param failedOnServer whether the server answered it with an error, as it does a cancel
   */
  public boolean mayHaveTakenEffect(boolean failedOnServer) {
    return has(WRITES) && !(has(ATOMIC) && failedOnServer);
  }

  public Sql followedBy(Sql next) {
    int both = ((traits | next.traits) & OF_ANY_PART) | (traits & next.traits & RESTORES);
    boolean changesSession = has(RESTORES | LOCKS) || next.has(RESTORES | LOCKS);
    return new Sql(controlWith(next), changesSession ? both | HAS_STEPS : both);
  }

  private Control controlWith(Sql next) {
    if (control == Control.SETS_AUTO_COMMIT || next.control == Control.SETS_AUTO_COMMIT) {
      return Control.SETS_AUTO_COMMIT;
    }
    if (begins()) {
      return next.ends()
          ? Control.WHOLE_TRANSACTION
          : next.control == Control.BEGIN ? Control.BEGIN : control;
    }
    return next.control != Control.NONE ? next.control : control;
  }

  private boolean has(int any) {
    return (traits & any) != 0;
  }
}
