package io.seawall.client.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables a pilcrow stands for a line break. */
final class SqlScannerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a                        | 1
          a;                       | 1
          a;; ; -- b               | 1
          a; b;c                   | 3
          a ';' ";" `;`            | 1
          a 'it''s; so'; b         | 2
          a 'never closed; b       | 1
          a /* ; */ b              | 1
          a /*/ ; */ b             | 1
          a /* never closed; b     | 1
          a -- ; b                 | 1
          a -- c¶; b               | 2
          a¶# ; b                  | 1
          a $$ ; $$ b              | 1
          a $x$ $$ ; $x$; b        | 2
          # These are an operator, parameters and names, which hide nothing.
          a # 1; b                 | 2
          a $1; b $1               | 2
          a v$x$; b v$x$           | 2
          # The string ends at the backslash in PostgreSQL but not in MySQL, so either may be right.
          a 'c\\'; b '             | 2
          a 'c\\' d'; b            | 2
          """)
  void onlyASemicolonOutsideQuotesAndCommentsEndsAStatement(String text, int statements) {
    SqlScanner scanner = scan(text);
    int found = 1;
    while (scanner.nextStatement()) {
      found++;
    }

    assertThat(found).isEqualTo(statements);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          commit                   | true
          CoMMiT;                  | true
          commit/**/work           | true
          ¶ /* a */ -- b¶ commit   | true
          ~# a¶commit~             | true
          committed                | false
          commit_log               | false
          commit2                  | false
          commi                    | false
          'commit'                 | false
          -- commit                | false
          ~~                       | false
          """)
  void theFirstWordIsTakenWholeAndInAnyCase(String text, boolean isCommit) {
    assertThat(scan(text).take("commit")).isEqualTo(isCommit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select get_lock('a')         | true
          select 1, db.GET_LOCK¶ ('a') | true
          select get_lock_shared(1)    | true
          select ';', get_lock('a')    | true
          select get_lock from t       | false
          select forget_lock(1)        | false
          select 1; do get_lock('a')   | false
          """)
  void aCallIsANameBeforeABracketInThisStatement(String text, boolean calls) {
    assertThat(scan(text).calls("get_lock")).isEqualTo(calls);
  }

  private static SqlScanner scan(String text) {
    return new SqlScanner(text.replace('¶', '\n'));
  }
}
