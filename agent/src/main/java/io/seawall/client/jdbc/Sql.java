package io.seawall.client.jdbc;

/** What a text of SQL means for transactions and retries. Where in doubt, a transaction is open. */
enum Sql {
  /** One query or one change of rows. Nothing else is ever repeated. */
  PLAIN,

  OTHER,
  BEGIN,
  COMMIT,
  ROLLBACK,
  COMMIT_AND_CHAIN,
  ROLLBACK_AND_CHAIN,
  SAVEPOINT,
  ROLLBACK_TO_SAVEPOINT,
  SETS_AUTO_COMMIT,

  /** Several statements that begin a transaction and then end it. */
  WHOLE_TRANSACTION;

  private static final String[] PLAIN_WORDS = {
    "select", "insert", "update", "delete", "with", "merge", "replace", "upsert", "values"
  };

  /** What may follow a BEGIN that opens a transaction rather than a block. */
  private static final String[] AFTER_BEGIN = {
    "work",
    "transaction",
    "tran",
    "distributed",
    "isolation",
    "read",
    "deferrable",
    "deferred",
    "immediate",
    "exclusive",
    "priority",
    "pessimistic",
    "optimistic"
  };

  static Sql of(String text) {
    SqlScanner scanner = new SqlScanner(text);
    Sql whole = ofStatement(scanner, true);
    while (scanner.nextStatement()) {
      whole = whole.followedBy(ofStatement(scanner, whole == BEGIN));
    }
    return whole;
  }

  boolean isControl() {
    return this != PLAIN && this != OTHER;
  }

  boolean begins() {
    return this == BEGIN || this == WHOLE_TRANSACTION;
  }

  boolean ends() {
    return this == COMMIT || this == ROLLBACK || this == WHOLE_TRANSACTION;
  }

  boolean commits() {
    return this == COMMIT || this == COMMIT_AND_CHAIN;
  }

  boolean rollsBack() {
    return this == ROLLBACK || this == ROLLBACK_AND_CHAIN || this == ROLLBACK_TO_SAVEPOINT;
  }

  private Sql followedBy(Sql next) {
    if (this == SETS_AUTO_COMMIT || next == SETS_AUTO_COMMIT) {
      return SETS_AUTO_COMMIT;
    }
    if (begins()) {
      return next.ends() ? WHOLE_TRANSACTION : next == BEGIN ? BEGIN : this;
    }
    return next.isControl() ? next : isControl() ? this : OTHER;
  }

  /** {@code END} also closes a block, so it counts only where it cannot be inside one. */
  private static Sql ofStatement(SqlScanner scanner, boolean endCommits) {
    if (scanner.takeAny(PLAIN_WORDS)) {
      return PLAIN;
    }
    if (scanner.take("begin")) {
      boolean opens =
          scanner.atEndOfStatement()
              || scanner.takeAny(AFTER_BEGIN)
              || (scanner.take("not") && scanner.take("deferrable"));
      return opens ? BEGIN : OTHER;
    }
    if (scanner.take("start")) {
      return scanner.take("transaction") ? BEGIN : OTHER;
    }
    if (scanner.take("xa")) {
      return scanner.takeAny("start", "begin")
          ? BEGIN
          : scanner.take("commit") ? COMMIT : scanner.take("rollback") ? ROLLBACK : OTHER;
    }
    if (scanner.take("commit")) {
      return chains(scanner) ? COMMIT_AND_CHAIN : COMMIT;
    }
    if (endCommits && scanner.take("end")) {
      return chains(scanner) ? COMMIT_AND_CHAIN : scanner.atEndOfStatement() ? COMMIT : OTHER;
    }
    if (scanner.takeAny("rollback", "abort")) {
      return chains(scanner)
          ? ROLLBACK_AND_CHAIN
          : scanner.atEndOfStatement() ? ROLLBACK : ROLLBACK_TO_SAVEPOINT;
    }
    if (scanner.takeAny("savepoint", "save")) {
      return SAVEPOINT;
    }
    return scanner.take("set") && scanner.mentions("autocommit") ? SETS_AUTO_COMMIT : OTHER;
  }

  private static boolean chains(SqlScanner scanner) {
    scanner.takeAny("work", "transaction", "tran");
    return scanner.take("and") && !(scanner.take("no") && scanner.take("chain"));
  }
}
