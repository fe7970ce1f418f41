package io.seawall.client.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SqlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1                                                 | false | false
          (select 1) union (select 2)                              | false | false
          /* insert */ SELECT 'a; delete from t';                  | false | false
          with a as (select 1 from t for update) select * from a   | false | false
          show tables                                              | false | false
          select pinto, 'into' from t -- into                      | false | false
          SELECT * INTO copy FROM t                                | true  | false
          with a as (select 1) select * into copy from a           | true  | false
          set search_path = a                                      | false | false
          update t set n = 1                                       | true  | false
          insert into t values (1) returning id                    | true  | false
          with a as (delete from t returning id) select * from a   | true  | false
          merge into t using u on a when matched then delete       | true  | false
          select id from final table (update t set n = 1)          | true  | false
          select * from table(x int = (1, 2)) for update           | false | false
          create table t (id int)                                  | true  | false
          create index concurrently i on t (id)                    | true  | true
          call p()                                                 | true  | true
          {call p(?)}                                              | true  | true
          {? = call f(?)}                                          | true  | true
          do $$ begin commit; end $$                               | true  | true
          do $$ begin perform pg_advisory_unlock(1); commit; end $$ | true | true
          begin p(); end;                                          | true  | true
          update t set n = 1; select sleep(9)                      | true  | true
          select 1; delete from t                                  | true  | true
          set statement max_statement_time=1 for update t set n = 1 | true | true
          """)
  void whatMayBeStoredAfterACancel(String text, boolean unconfirmed, boolean confirmed) {
    Sql sql = Sql.of(text, Vendor.OTHER);

    assertThat(sql.mayHaveTakenEffect(false)).isEqualTo(unconfirmed);
    assertThat(sql.mayHaveTakenEffect(true)).isEqualTo(confirmed);
  }

  @ParameterizedTest
  @CsvSource({
    "update t set n = (select 1), false",
    "insert into t select 1, false",
    "insert into t values (1) select 1, true",
    "select 1 update t set n = 1, true",
    "set nocount on exec p, true",
    "p_bare_name, true"
  })
  void transactSqlNeedsNoSemicolonBetweenStatements(String text, boolean partMayBeStored) {
    assertThat(Sql.of(text, Vendor.TRANSACT_SQL).mayHaveTakenEffect(true))
        .isEqualTo(partMayBeStored);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select pg_advisory_unlock(?)",
        "SELECT pg_catalog.pg_advisory_unlock_shared (1, 2)",
        "select RELEASE_LOCK('a')",
        "do release_all_locks()",
        "values (pg_advisory_unlock(1))",
        "with k as (select 1 id) select pg_advisory_unlock(id) from k",
        "select set_config('app.tenant', '', false)",
        "exec sp_set_session_context 'tenant', null",
        "drop table scratch",
        "handler t close",
        "backup unlock",
        "backup stage end",
        "unlock tables",
        "reset role",
        "discard all",
        "set search_path = public",
        "exec sp_releaseapplock 'a'",
        "{? = call dbms_lock.release(?)}",
        "rollback to savepoint a",
        "xa end 'a'",
        "xa commit 'a'",
        "xa rollback 'a'",
        "commit prepared 'a'"
      })
  void whatGivesSomethingBackIsNeverRejected(String text) {
    assertThat(Sql.of(text, Vendor.OTHER).mustNotBeRejected()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select pg_advisory_lock(1)",
        "select unlocked, release_lock from t",
        "lock tables t write",
        "set a = 1; update t set n = 1",
        "xa prepare 'a'",
        "xa commit 'a' one phase"
      })
  void whatStartsWorkCanBe(String text) {
    assertThat(Sql.of(text, Vendor.OTHER).mustNotBeRejected()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "commit, true, true",
    "END, true, true",
    "update t set n = 1; commit, true, true",
    "create table t (id int), true, false",
    "set autocommit = 1, true, false",
    "call p(), true, false",
    "update t set n = 1, false, false",
    "savepoint a, false, false"
  })
  void whatCanCommitAnOpenTransaction(String text, boolean onMySql, boolean onPostgreSql) {
    assertThat(Sql.of(text, Vendor.MYSQL).mayCommit(Vendor.MYSQL)).isEqualTo(onMySql);
    assertThat(Sql.of(text, Vendor.POSTGRESQL).mayCommit(Vendor.POSTGRESQL))
        .isEqualTo(onPostgreSql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 'begin'                     | NONE
          begin                              | BEGIN
          /* by hand */ BEGIN WORK           | BEGIN
          begin isolation level serializable | BEGIN
          begin not deferrable               | BEGIN
          begin immediate                    | BEGIN
          start transaction read only        | BEGIN
          xa start 'a'                       | BEGIN
          start replica                      | NONE
          begin not atomic select 1; end     | NONE
          begin p(); end;                    | NONE
          do $$ begin commit; end $$         | NONE
          commit                             | COMMIT
          end transaction                    | COMMIT
          commit and no chain                | COMMIT
          prepare transaction 'a'            | COMMIT
          xa prepare 'a'                     | COMMIT
          prepare q as select 1              | NONE
          commit work and chain              | COMMIT_AND_CHAIN
          rollback                           | ROLLBACK
          abort                              | ROLLBACK
          rollback prepared 'a'              | ROLLBACK
          xa rollback 'a'                    | ROLLBACK
          rollback and chain                 | ROLLBACK_AND_CHAIN
          savepoint a                        | SAVEPOINT
          rollback to a                      | ROLLBACK_TO_SAVEPOINT
          rollback work to savepoint a       | ROLLBACK_TO_SAVEPOINT
          release savepoint a                | NONE
          set @@session.AUTOCOMMIT = 0       | SETS_AUTO_COMMIT
          set autocommit = 0; begin; commit  | SETS_AUTO_COMMIT
          begin; update t set n = 1          | BEGIN
          begin; savepoint a; rollback to a  | BEGIN
          begin; update t set n = 1; end     | WHOLE_TRANSACTION
          begin; commit; begin               | BEGIN
          update t set n = 1; commit         | COMMIT
          """)
  void whatItDoesToTheTransaction(String text, Sql.Control control) {
    assertThat(Sql.of(text, Vendor.OTHER).control).isEqualTo(control);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1;                                              | true
          values (1)                                             | true
          update t set s = 'a; b'                                | true
          insert into t select * from u                          | true
          replace into t values (1)                              | true
          with a as (delete from t returning id) select * from a | true
          select 1; select 2                                     | false
          select 1; update t set n = 1                           | false
          select get_lock('a', 1)                                | false
          select pg_advisory_unlock(1)                           | false
          call p()                                               | false
          {call p()}                                             | false
          create table t (id int)                                | false
          begin                                                  | false
          commit                                                 | false
          vacuum                                                 | false
          """)
  void onlyOneQueryOrOneChangeOfRowsIsRetried(String text, boolean retried) {
    assertThat(Sql.of(text, Vendor.OTHER).isRepeatable()).isEqualTo(retried);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      useHeadersInDisplayName = true,
      textBlock =
          """
          text                             | failed | in a transaction | closed
          update t set n = 1               | true   | false            | false
          select pg_advisory_unlock(1)     | true   | true             | true
          select pg_advisory_unlock(1)     | false  | false            | false
          select pg_advisory_lock(1)       | true   | false            | true
          select GET_LOCK('a', 9)          | false  | true             | true
          exec sp_getapplock 'a'           | true   | true             | true
          lock tables t write              | true   | false            | false
          lock tables t write              | false  | false            | true
          call p()                         | true   | false            | true
          call p()                         | true   | true             | false
          call p()                         | false  | false            | false
          set role a; select 1; reset role | true   | true             | true
          set @a = 1; select 1             | true   | false            | true
          select 1; select 2               | true   | false            | false
          """)
  void aTimeoutClosesASessionThatMayKeepSomething(
      String text, boolean failed, boolean inTransaction, boolean closed) {
    assertThat(Sql.of(text, Vendor.OTHER).leavesTraces(failed, inTransaction)).isEqualTo(closed);
  }

  /** A rollback is let through in a doomed transaction, so it must not commit on its way. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          rollback                                          | true
          rollback and chain                                | true
          rollback to a                                     | true
          rollback; create table t (id int)                 | true
          commit; rollback                                  | false
          commit; savepoint a; delete from t; rollback to a | false
          """)
  void aTextThatSaysCommitIsNoRollback(String text, boolean rollsBack) {
    assertThat(Sql.of(text, Vendor.MYSQL).rollsBack()).isEqualTo(rollsBack);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1                               | false
          update t set n = 1                     | false
          update t set n = 1; update t set n = 2 | true
          call p()                               | true
          """)
  void whatMayGoOnAfterACancelIsCancelledAgain(String text, boolean again) {
    assertThat(Sql.of(text, Vendor.OTHER).hasParts()).isEqualTo(again);
  }

  @Test
  void aBatchIsNeverRetriedAndMayBeStoredInPart() {
    assertThat(Sql.BATCH.isRepeatable()).isFalse();
    assertThat(Sql.BATCH.mayHaveTakenEffect(true)).isTrue();
    assertThat(Sql.BATCH.mayCommit(Vendor.MYSQL)).isFalse();
    assertThat(Sql.BATCH.followedBy(Sql.COMMIT).mayCommit(Vendor.POSTGRESQL)).isTrue();
  }
}
