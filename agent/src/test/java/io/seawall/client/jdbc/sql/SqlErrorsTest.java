package io.seawall.client.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.TimeoutKind;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

final class SqlErrorsTest {
  private static final Guard GUARD = new FakeWorld(1).guard("timeout: 1s");
  private static final Problem TIMEOUT = GUARD.timedOut(TimeoutKind.ATTEMPT, null, null);

  /**
   * An outage counts against the breaker, and a connect is retried after it. A statement is retried
   * after a conflict. Any other error is the application's own business.
   */
  enum Kind {
    OUTAGE,
    CONFLICT,
    OTHER
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          connection refused                 | 08001 |     0 | OUTAGE
          connection failure                 | 08006 |     0 | OUTAGE
          MySQL: link failure                | 08S01 |     0 | OUTAGE
          MariaDB: socket error              | 08000 |    -1 | OUTAGE
          H2: connection broken              | 90067 | 90067 | OUTAGE
          PostgreSQL: too many connections   | 53300 |     0 | OUTAGE
          PostgreSQL: shutting down          | 57P01 |     0 | OUTAGE
          PostgreSQL: crashed                | 57P02 |     0 | OUTAGE
          PostgreSQL: starting               | 57P03 |     0 | OUTAGE
          MySQL: too many connections        | 08004 |  1040 | OUTAGE
          MySQL: max_user_connections        | 42000 |  1203 | OUTAGE
          MySQL: the account's own limit     | 42000 |  1226 | OUTAGE
          serialization failure              | 40001 |     0 | CONFLICT
          MySQL: deadlock                    | 40001 |  1213 | CONFLICT
          PostgreSQL: deadlock               | 40P01 |     0 | CONFLICT
          PostgreSQL: lock wait              | 55P03 |     0 | CONFLICT
          MariaDB: lock wait                 | HY000 |  1205 | CONFLICT
          MariaDB: record has changed        | HY000 |  1020 | CONFLICT
          H2: lock wait                      | HYT00 | 50200 | CONFLICT
          Oracle: deadlock                   | 61000 |    60 | CONFLICT
          Oracle: cannot serialize           | 72000 |  8177 | CONFLICT
          use of a closed connection         | 08003 |     0 | OTHER
          the server turned the login down   | 08004 |     0 | OTHER
          PostgreSQL: wrong password         | 28P01 |     0 | OTHER
          MySQL: wrong password              | 28000 |  1045 | OTHER
          MySQL: syntax error                | 42000 |  1064 | OTHER
          duplicate key                      | 23505 |     0 | OTHER
          statement completion unknown       | 40003 |     0 | OTHER
          PostgreSQL: cancelled              | 57014 |     0 | OTHER
          PostgreSQL: disk full              | 53100 |     0 | OTHER
          MySQL: a column has no default     | HY000 |  1364 | OTHER
          a driver's own query timeout       | HYT00 |     0 | OTHER
          Oracle: cancelled                  | 72000 |  1013 | OTHER
          no SQLState                        |       |  1205 | OTHER
          """)
  void aDriversErrorIsReadByItsStateAndCode(String message, String state, int code, Kind kind) {
    SQLException error = new SQLException(message, state, code);

    assertThat(SqlErrors.blamesDestination(error)).isEqualTo(kind == Kind.OUTAGE);
    assertThat(SqlErrors.isTransient(error)).isEqualTo(kind == Kind.OUTAGE);
    assertThat(SqlErrors.lostAConflict(error)).isEqualTo(kind == Kind.CONFLICT);
  }

  static Stream<Arguments> wrappedErrors() {
    SQLException down = new SQLException("refused", "08001");
    SQLException password = new SQLException("denied", "28000");
    SQLException ours = SqlErrors.rejectedConnect(rejection());
    return Stream.of(
        argumentSet("an outage in a pool's error", new SQLException("pool", down), true, true),
        argumentSet("an outage in an unchecked error", new RuntimeException(down), true, true),
        argumentSet("a wrong password", connectFailure(password), false, false),
        argumentSet("our own rejection", connectFailure(ours), false, false),
        argumentSet("our own timeout", SqlErrors.unknownCommit(TIMEOUT), false, false),
        argumentSet("a bad certificate", connectFailure(new CertificateException()), true, false),
        argumentSet("a type alone", new SQLTransientConnectionException("empty"), false, false),
        argumentSet("no SQLException", new IOException("08001"), false, false));
  }

  @ParameterizedTest
  @MethodSource("wrappedErrors")
  void causesCountToo(Throwable failure, boolean countsAgainstTheServer, boolean isRetried) {
    assertThat(SqlErrors.blamesDestination(failure)).isEqualTo(countsAgainstTheServer);
    assertThat(SqlErrors.isTransient(failure)).isEqualTo(isRetried);
  }

  /** The login that sends a cancel is repeated only then, lest it lock the account. */
  @ParameterizedTest
  @CsvSource({"1040, true", "1203, true", "1226, true", "1045, false", "0, false"})
  void mySqlIsKnownToBeFullByItsCode(int code, boolean full) {
    assertThat(SqlErrors.isServerFull(connectFailure(new SQLException("", "HY000", code))))
        .isEqualTo(full);
  }

  @Test
  void anErrorOfTheJvmIsNeverTakenForTheResultOfATimeout() {
    assertThat(SqlErrors.mayBeOurDoing(new IllegalStateException("socket closed"))).isTrue();
    assertThat(SqlErrors.mayBeOurDoing(new OutOfMemoryError())).isFalse();
  }

  static Stream<Arguments> ourExceptions() {
    Problem full = rejection();
    Class<?> timeout = SQLTimeoutException.class;
    Class<?> unknown = SQLNonTransientConnectionException.class;
    Class<?> rolledBack = SQLTransactionRollbackException.class;
    Class<?> rejected = SQLTransientException.class;
    Class<?> unreachable = SQLTransientConnectionException.class;
    return Stream.of(
        Arguments.of(SqlErrors.timeout(TIMEOUT, false), timeout, "HYT00", "timeout"),
        Arguments.of(SqlErrors.timeout(TIMEOUT, true), timeout, "HYT00", "timeout"),
        Arguments.of(SqlErrors.unknownStatement(TIMEOUT, false), unknown, "08007", "timeout"),
        Arguments.of(SqlErrors.unknownCommit(TIMEOUT), unknown, "08007", "timeout"),
        Arguments.of(SqlErrors.stillUnknown(GUARD), unknown, "08007", "timeout"),
        Arguments.of(SqlErrors.doomed(GUARD), rolledBack, "40000", "timeout"),
        Arguments.of(SqlErrors.unsentCommit(TIMEOUT), rolledBack, "40000", "timeout"),
        Arguments.of(SqlErrors.rejectedStatement(full), rejected, "53000", "bulkhead"),
        Arguments.of(SqlErrors.rejectedStatement(TIMEOUT), timeout, "HYT00", "timeout"),
        Arguments.of(SqlErrors.rejectedConnect(full), unreachable, "08001", "bulkhead"),
        Arguments.of(SqlErrors.rejectedConnect(TIMEOUT), timeout, "HYT00", "timeout"),
        Arguments.of(SqlErrors.injected(full), unreachable, "08006", "bulkhead"),
        Arguments.of(SqlErrors.injected(TIMEOUT), timeout, "HYT00", "timeout"));
  }

  @ParameterizedTest
  @MethodSource("ourExceptions")
  void oursHaveTheDocumentedTypeAndState(
      SQLException ours, Class<?> type, String state, String reason) {
    assertThat((Throwable) ours)
        .isExactlyInstanceOf(type)
        .hasMessageStartingWith("seawall: " + reason + ": policy 'p'")
        .hasNoCause();
    assertThat(ours.getSQLState()).isEqualTo(state);
    assertThat(SqlErrors.lostAConflict(ours)).isFalse();
    assertThat(SqlErrors.blamesDestination(ours)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aTimeoutSaysWhetherItCostTheConnection(boolean closed) {
    assertThat(
            Stream.of(
                    SqlErrors.timeout(TIMEOUT, closed), SqlErrors.unknownStatement(TIMEOUT, closed))
                .map(ours -> ours.getMessage().endsWith("the connection was closed")))
        .containsExactly(closed, closed);
  }

  @Test
  void aBatchKeepsItsCountsAndShowsOurExceptionInBothPlaces() {
    SQLException ours = SqlErrors.unknownStatement(TIMEOUT, false);

    BatchUpdateException batch = (BatchUpdateException) SqlErrors.inBatch(ours, new long[] {1, 2});

    assertThat(batch.getUpdateCounts()).containsExactly(1, 2);
    assertThat(batch.getSQLState()).isEqualTo("08007");
    assertThat(batch.getCause()).isSameAs(ours);
    assertThat((Throwable) batch.getNextException()).isSameAs(ours);
  }

  @Test
  void anInterruptedWaitLeavesTheFlagSet() {
    SQLException ours = SqlErrors.interrupted(GUARD, new InterruptedException());

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ours.getSQLState()).isEqualTo("HY008");
  }

  private static SQLException connectFailure(Throwable cause) {
    return new SQLException("cannot connect", "08001", cause);
  }

  private static Problem rejection() {
    Guard guard = new FakeWorld(1).guard("bulkhead: 1");
    FakeWorld.admitted(guard);
    return guard.begin(Role.CALL, null).acquire().join();
  }
}
