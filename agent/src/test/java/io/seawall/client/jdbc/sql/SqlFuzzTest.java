package io.seawall.client.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.FuzzTarget;
import java.util.List;

/**
 * Each text is read as SQL. Then it is put in a comment or a string, where it must hide nothing.
 */
class SqlFuzzTest extends FuzzTarget {
  private static final String WRITE = "insert into t values (1)";

  @Override
  protected List<String> samples() {
    return List.of(
        "(select 1) union (select \"a\", `b` from t for update) -- c",
        "with a as (update t set b = $1 returning *) select $x$;$x$",
        "# c\nbegin isolation level serializable; savepoint a; rollback to a; commit and no chain",
        "xa start 'a'; xa end 'a'; xa commit 'a' one phase",
        "set statement max_statement_time = 1 for select 1; set autocommit = 0",
        "{? = call dbms_lock.release(1)}",
        "insert t values (1) select scope_identity() exec sp_releaseapplock",
        "/* c */ create index concurrently i on t (a); unlock tables; drop temporary table t",
        "select 'a\\\\'; end",
        "/ select",
        "'; select ",
        "'; -- ");
  }

  @Override
  protected void check(String text) {
    for (Vendor vendor : List.of(Vendor.POSTGRESQL, Vendor.TRANSACT_SQL)) {
      assertThat(meaning(Sql.of("\n" + text, vendor))).isEqualTo(meaning(Sql.of(text, vendor)));
      assertWrites(WRITE + ";" + text, vendor);
      checkInComments(text, vendor);
      checkInStrings(text, vendor);
    }
  }

  private static void checkInComments(String text, Vendor vendor) {
    // Dialects differ on whether comments nest.
    String block = "/*" + text.replace('*', '.') + "*/";
    for (String comment : List.of(block, "-- " + text.replaceAll("[\r\n]", " ") + "\n")) {
      assertThat(Sql.of(comment + WRITE, vendor)).as(comment).isSameAs(Sql.WRITE);
      assertWrites("select 1 " + comment + ";" + WRITE, vendor);
      assertReleases("select 1 " + comment + ", pg_advisory_unlock(1)", vendor);
    }
  }

  private static void checkInStrings(String text, Vendor vendor) {
    String standard = "select '" + text.replace("'", "''") + "'";
    String escaped = "select '" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    String dollars = "select $q$" + text.replace('$', '.') + "$q$";
    for (String query : List.of(standard, escaped, dollars)) {
      assertWrites(query + ";" + WRITE, vendor);
      // After a backslash the end of a string is unsure, and the reader errs towards a write.
      if (query.indexOf('\\') < 0) {
        Sql alone = Sql.of(query, vendor);
        assertThat(alone.mayHaveTakenEffect(false)).as(query).isFalse();
        assertThat(alone.control).as(query).isEqualTo(Sql.Control.NONE);
        assertReleases(query + ", pg_advisory_unlock(1)", vendor);
      }
    }
  }

  private static void assertWrites(String text, Vendor vendor) {
    assertThat(Sql.of(text, vendor).mayHaveTakenEffect(false)).as("%s writes", text).isTrue();
  }

  private static void assertReleases(String text, Vendor vendor) {
    assertThat(Sql.of(text, vendor).mustNotBeRejected()).as("%s releases", text).isTrue();
  }

  private static List<Object> meaning(Sql sql) {
    return List.of(
        sql.control,
        sql.isRepeatable(),
        sql.mustNotBeRejected(),
        sql.mayCommit(Vendor.OTHER),
        sql.mayHaveTakenEffect(true));
  }
}
