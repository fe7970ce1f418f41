package io.seawall.client.jdbc.sql;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Classifies a text as an {@link Sql}, mostly by the first words of its statements. */
final class SqlReader {
  private static final String[] WRITES = {
    "insert", "update", "delete", "merge", "replace", "upsert"
  };
  private static final String[] NESTED_WRITES = {"insert", "update", "delete", "merge"};
  private static final String[] OTHER_QUERIES = {"table", "show", "describe", "desc"};
  private static final String[] PROGRAMS = {
    "call", "exec", "execute", "do", "declare", "if", "while", "for", "loop", "repeat", "case"
  };
  private static final String[] RELEASES = {
    "reset", "discard", "deallocate", "close", "unlisten", "revert"
  };
  private static final String[] UNLOCK_FUNCTIONS = {
    "pg_advisory_unlock", "release_lock", "release_all_locks"
  };
  private static final String[] LOCK_FUNCTIONS = {
    "pg_advisory_lock", "pg_try_advisory_lock", "get_lock"
  };
  private static final String[] SETTING_FUNCTIONS = {"set_config", "dblink_disconnect"};
  private static final String[] NESTING = {"table"};
  private static final String[] NOTABLE_FUNCTIONS =
      Stream.of(UNLOCK_FUNCTIONS, LOCK_FUNCTIONS, SETTING_FUNCTIONS, NESTING)
          .flatMap(Stream::of)
          .toArray(String[]::new);
  private static final String[] UNLOCK_PROCEDURES = {"sp_releaseapplock", "dbms_lock.release"};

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

  private static final String[] TRANSACT_SQL_VERBS = {
    "insert",
    "update",
    "delete",
    "merge",
    "exec",
    "execute",
    "declare",
    "waitfor",
    "begin",
    "commit",
    "create",
    "alter",
    "drop",
    "truncate",
    "if",
    "while"
  };

  private final SqlScanner scanner;

  /** In Transact-SQL statements need no semicolon between them, and a bare name is a call. */
  private final boolean transactSql;

  SqlReader(String text, boolean transactSql) {
    scanner = new SqlScanner(text);
    this.transactSql = transactSql;
  }

  Sql read() {
    Sql whole = statement(true);
    while (scanner.nextStatement()) {
      whole = whole.followedBy(statement(whole.control == Sql.Control.BEGIN));
    }
    return whole;
  }

  private Sql statement(boolean endCommits) {
    while (scanner.take('(')) {
      // As in (select 1) union (select 2).
    }
    if (scanner.takeAny("select", "values")) {
      if (!scanner.calls(NOTABLE_FUNCTIONS)) {
        return unlessMoreFollows(plainQuery(), true);
      }
      Sql query = queryByItsCalls();
      // As in select id from final table (insert …).
      return scanner.calls(NESTING) && holdsAWrite() ? Sql.WRITE : unlessMoreFollows(query, true);
    }
    if (scanner.take("merge")) {
      // Its own INSERT and UPDATE are no further statements, and it always ends in a semicolon.
      return Sql.WRITE;
    }
    if (scanner.take("insert")) {
      return unlessMoreFollows(Sql.WRITE, true);
    }
    if (scanner.takeAny(WRITES)) {
      return unlessMoreFollows(Sql.WRITE, false);
    }
    if (scanner.take("with")) {
      Sql query = queryByItsCalls();
      return holdsAWrite() ? unlessMoreFollows(Sql.WRITE, true) : query;
    }
    if (scanner.takeAny(OTHER_QUERIES)) {
      return Sql.QUERY;
    }
    Sql known = transactionControl(endCommits);
    known = known != null ? known : sessionControl();
    return known != null ? known : other();
  }

  private Sql queryByItsCalls() {
    if (scanner.calls(UNLOCK_FUNCTIONS)) {
      return Sql.RELEASE;
    }
    if (scanner.calls(LOCK_FUNCTIONS)) {
      return Sql.QUERY_THAT_LOCKS;
    }
    return scanner.calls(SETTING_FUNCTIONS) ? Sql.SETTING : plainQuery();
  }

  /** {@code SELECT … INTO} fills a table or a file. */
  private Sql plainQuery() {
    return scanner.hasInto() ? Sql.WRITE : Sql.QUERY;
  }

  /** {@code END} also closes a block, so it is a commit only first in a text or after BEGIN. */
  private @Nullable Sql transactionControl(boolean endCommits) {
    if (scanner.take("begin")) {
      boolean opens =
          scanner.atEndOfStatement()
              || scanner.takeAny(AFTER_BEGIN)
              || (scanner.take("not") && scanner.take("deferrable"));
      return opens ? unlessMoreFollows(Sql.BEGIN, true) : program();
    }
    if (scanner.take("start")) {
      return scanner.take("transaction") ? Sql.BEGIN : Sql.COMMAND;
    }
    if (scanner.take("xa")) {
      return xa();
    }
    if (scanner.take("prepare")) {
      return scanner.takeAny("transaction", "commit") ? Sql.COMMIT : Sql.QUERY;
    }
    if (scanner.take("commit")) {
      return scanner.take("prepared")
          ? Sql.COMMIT_PREPARED
          : chains() ? Sql.COMMIT_AND_CHAIN : Sql.COMMIT;
    }
    if (endCommits && scanner.take("end")) {
      return chains()
          ? Sql.COMMIT_AND_CHAIN
          : scanner.atEndOfStatement() ? Sql.COMMIT : Sql.PROGRAM;
    }
    if (scanner.takeAny("rollback", "abort")) {
      boolean whole = scanner.take("prepared");
      return chains()
          ? Sql.ROLLBACK_AND_CHAIN
          : whole || scanner.atEndOfStatement() ? Sql.ROLLBACK : Sql.ROLLBACK_TO_SAVEPOINT;
    }
    return scanner.takeAny("savepoint", "save") ? Sql.SAVEPOINT : null;
  }

  private Sql xa() {
    if (scanner.takeAny("start", "begin")) {
      return Sql.BEGIN;
    }
    if (scanner.take("prepare")) {
      return Sql.COMMIT;
    }
    if (scanner.take("commit")) {
      return scanner.skipPastWord("phase") ? Sql.COMMIT : Sql.COMMIT_PREPARED;
    }
    return scanner.take("rollback") ? Sql.ROLLBACK : Sql.SETTING;
  }

  private boolean chains() {
    scanner.takeAny("work", "transaction", "tran");
    return scanner.take("and") && !(scanner.take("no") && scanner.take("chain"));
  }

  private @Nullable Sql sessionControl() {
    if (scanner.take("set")) {
      // MariaDB's SET STATEMENT … FOR runs any other statement.
      return scanner.take("statement")
          ? scanner.skipPastWord("for") && scanner.take("select") ? Sql.QUERY : Sql.PROGRAM
          : scanner.mentions("autocommit")
              ? Sql.SETS_AUTO_COMMIT
              : unlessMoreFollows(Sql.SETTING, false);
    }
    if (scanner.takeAny("use", "release")) {
      return unlessMoreFollows(Sql.SETTING, false);
    }
    if (scanner.take("unlock")) {
      return Sql.UNLOCK_TABLES;
    }
    if (scanner.take("lock")) {
      return Sql.LOCK_TABLES;
    }
    if (scanner.take("handler")) {
      return scanner.skipPastWord("close") ? Sql.RELEASE : Sql.COMMAND;
    }
    if (scanner.take("backup")) {
      boolean ends = scanner.take("unlock") || (scanner.take("stage") && scanner.take("end"));
      return ends ? Sql.RELEASE : command();
    }
    if (scanner.takeAny(RELEASES)) {
      return Sql.RELEASE;
    }
    if (scanner.take("alter")) {
      return scanner.take("session") ? Sql.SETTING : command();
    }
    if (scanner.take("drop")) {
      return scanner.take("temporary")
          ? Sql.RELEASE
          : scanner.take("table") ? unlessMoreFollows(Sql.DROP_TABLE, true) : command();
    }
    return null;
  }

  private Sql other() {
    if (scanner.takeAny("create", "truncate", "waitfor")) {
      return command();
    }
    return transactSql || scanner.take('{') || scanner.takeAny(PROGRAMS) ? program() : command();
  }

  /** PostgreSQL builds an index CONCURRENTLY in several transactions. */
  private Sql command() {
    if (transactSql) {
      return unlessMoreFollows(Sql.COMMAND, true);
    }
    return scanner.skipPastWord("concurrently") ? Sql.PROGRAM : Sql.COMMAND;
  }

  private Sql program() {
    boolean unlocks = scanner.calls(UNLOCK_FUNCTIONS);
    for (String procedure : UNLOCK_PROCEDURES) {
      unlocks |= scanner.mentions(procedure);
    }
    if (unlocks) {
      return Sql.PROGRAM.followedBy(Sql.RELEASE);
    }
    if (scanner.calls(LOCK_FUNCTIONS) || scanner.mentions("sp_getapplock")) {
      return Sql.PROGRAM.followedBy(Sql.QUERY_THAT_LOCKS);
    }
    return scanner.mentions("set_session_context") ? Sql.PROGRAM_THAT_TIDIES : Sql.PROGRAM;
  }

  private boolean holdsAWrite() {
    while (!scanner.atEndOfStatement()) {
      if (scanner.take("for")) {
        // A query's FOR UPDATE or FOR NO KEY UPDATE.
        scanner.take("no");
        scanner.take("key");
        scanner.take("update");
      } else if (scanner.takeAny(NESTED_WRITES)) {
        return true;
      } else {
        scanner.skip();
      }
    }
    return false;
  }

  /**
   * Looks for a further statement of Transact-SQL before the next semicolon.
   *
   * @param takesAQuery whether a SELECT can be part of this statement, until a VALUES comes
   */
  private Sql unlessMoreFollows(Sql first, boolean takesAQuery) {
    Sql all = first;
    boolean selectIsPart = takesAQuery;
    int depth = 0;
    while (transactSql && !scanner.atEndOfStatement()) {
      if (scanner.take('(')) {
        depth++;
      } else if (scanner.take(')')) {
        depth--;
      } else if (depth > 0) {
        scanner.skip();
      } else if (scanner.take("values")) {
        selectIsPart = false;
      } else if (scanner.takeAny(TRANSACT_SQL_VERBS)) {
        return all.followedBy(Sql.PROGRAM);
      } else if (!selectIsPart && scanner.take("select")) {
        all = all.followedBy(Sql.QUERY);
      } else {
        scanner.skip();
      }
    }
    return all;
  }
}
