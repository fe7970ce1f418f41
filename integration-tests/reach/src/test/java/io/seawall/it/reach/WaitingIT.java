package io.seawall.it.reach;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.app.call.Waits;
import io.seawall.it.support.Contract;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.WaitingReport;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Waits on a bare socket and in a named method. */
@Contract
class WaitingIT {
  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aThreadIsListedOnceAtItsInnermostWait(int jdk, @TempDir Path directory) throws Exception {
    WaitingReport report = new WaitingReport(directory);
    String waits = Waits.class.getName();
    try (FaultProxy server = FaultProxy.silentServer();
        App app =
            new App(
                App.jvm(jdk),
                report.key()
                    + """
                    policies:
                      - {name: methods, match: {call: '%s#*'}, bulkhead: 9}
                      - {name: socket, match: {protocol: tcp, host: 'localhost:%d'}, breaker: on}
                    """
                        .formatted(waits, server.port()))) {
      var reading = app.start(Waits.class, "read", server.port());
      var sleeping = app.start(Waits.class, "sleep");
      report.awaitJust(
          "tcp://localhost:" + server.port() + " 1 answer com.example.Task",
          "call://" + waits + " 1 answer com.example.Task");
      assertThat(reading).isNotDone();
      assertThat(sleeping).isNotDone();
    }
  }
}
