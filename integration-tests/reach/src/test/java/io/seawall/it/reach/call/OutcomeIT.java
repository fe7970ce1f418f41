package io.seawall.it.reach.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.App;
import io.seawall.it.reach.app.call.Failures;
import io.seawall.it.reach.app.call.Stages;
import io.seawall.it.support.Contract;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.rmi.RemoteException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Contract
class OutcomeIT {
  private static final int TIMEOUT = 700;
  private static final String RETRY = "retry: {attempts: 3, backoff: 1ms}";

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void theExceptionIsADeclaredTypeIfOneFits(int jdk) throws Exception {
    String policies =
        Policies.file(
            Policies.of("timeout: 50ms", "Failures#declaresTimeout"),
            Policies.of("breaker: {force: open}", "Failures#declares*"));
    try (App app = new App(App.jvm(jdk), policies)) {
      app.run(Failures.class, "declaresTimeout")
          .failedWith(TimeoutException.class, "seawall: timeout");
      Map.of(
              "Io", ConnectException.class,
              "Remote", RemoteException.class,
              "Sql", SQLException.class,
              "Funds", UncheckedIOException.class)
          .forEach(
              (name, type) ->
                  app.run(Failures.class, "declares" + name).failedWith(type, "seawall: breaker"));
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void onlyIoErrorsCountAndOnlyAPolicysOwnRetryRepeatsThem(int jdk) throws Exception {
    String policies =
        Policies.file(
            Policies.of("breaker: {consecutive-failures: 2, open: 1m}", "Failures#counted"),
            Policies.of(RETRY, "Failures#retried"),
            Policies.of("timeout: 30s", "Failures#inheritsRetry"));
    try (App app = new App(App.jvm(jdk), "defaults: {" + RETRY + "}\n" + policies)) {
      assertThat(runsOf(app, "retried", "io")).isEqualTo(3);
      assertThat(runsOf(app, "retried", "funds")).isOne();
      assertThat(runsOf(app, "upload", "io")).isOne();
      assertThat(runsOf(app, "inheritsRetry", "io")).isOne();
      for (String kind : List.of("funds", "funds", "funds", "io", "io")) {
        assertThat(runsOf(app, "counted", kind)).isOne();
      }
      app.run(Failures.class, "counted", "funds")
          .failedWith(UncheckedIOException.class, "seawall: breaker");
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aStageIsGuardedUntilItCompletes(int jdk) throws Exception {
    String policies =
        Policies.file(
            Policies.of("timeout: " + TIMEOUT + "ms", "Stages#shared", "Stages#blocking"),
            Policies.of("bulkhead: {max-concurrent: 1, max-wait: 0s}", "Stages#limited"),
            Policies.of(RETRY, "Stages#flaky"),
            Policies.of("fault: {delay: 20ms, probability: 100%}", "Stages#delayed"));
    try (App app = new App(App.jvm(jdk), policies)) {
      assertThat(app.run(Stages.class, "holdAndCancel").value())
          .startsWith("seawall: bulkhead")
          .endsWith("cancelled true, done");
      assertThat(app.run(Stages.class, "holdAndFail").value()).isEqualTo("too late, done");
      assertThat(app.run(Stages.class, "throwAtOnce").value()).isEqualTo("thrown");
      assertThat(app.run(Stages.class, "awaitFlaky").value()).isEqualTo("try 3");
      assertThat(app.run(Stages.class, "staysOnItsThread").value()).isEqualTo("true");
      for (String job : List.of("awaitShared", "awaitBlocking")) {
        app.run(Stages.class, job)
            .failedWith(TimeoutException.class, "seawall: timeout")
            .assertDueAfter(TIMEOUT);
      }
      assertThat(app.run(Stages.class, "completeShared", "late").value()).isEqualTo("true");
      assertThat(app.run(Stages.class, "awaitShared").value()).isEqualTo("late");
      app.assertHealthy();
    }
  }

  private static int runsOf(App app, String method, String kind) {
    app.run(Failures.class, method, kind)
        .failedWith(
            kind.equals("io") ? IllegalStateException.class : Failures.NoFundsException.class);
    return Integer.parseInt(app.run(Failures.class, "runs", kind).value());
  }
}
