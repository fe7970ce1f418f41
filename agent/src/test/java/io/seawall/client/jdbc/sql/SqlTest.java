package io.seawall.client.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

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
}
