package io.seawall.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.launch.Caller;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.util.stream.Stream;

/** What the tests of this module share. */
final class Launches {
  static final String POLICY = "policies: [{name: all, timeout: 200ms, bulkhead: 10}]";
  static final String FLAG = "-javaagent:" + Jvm.AGENT_JAR;
  static final String TIME = " \\[\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z]";
  static final String START_LINE =
      ".*seawall: version \\d+\\.\\d+\\.\\d+\\S*, .+, 1 policy, mode enforce" + TIME;

  private Launches() {}

  static Stream<Integer> jdks() {
    return Stream.of(8, 11, 17, 21, 25);
  }

  /** Runs a {@link Caller}, which waits long enough for only the agent to end its call. */
  static Exit assertProtected(Jvm caller) throws Exception {
    Exit exit = call(caller, 60_000);
    assertThat(exit.stdout()).as(exit.stderr()).last().asString().startsWith("seawall: timeout");
    return exit;
  }

  /** Runs a {@link Caller}, whose own timeout is well past that of {@link #POLICY}. */
  static Exit assertUnprotected(Jvm caller) throws Exception {
    Exit exit = call(caller, 800);
    assertThat(exit.stdout())
        .as(exit.stderr())
        .singleElement()
        .asString()
        .endsWith("timed out")
        .doesNotContain("seawall");
    return exit;
  }

  private static Exit call(Jvm caller, int ownTimeoutMillis) throws Exception {
    try (FaultProxy server = FaultProxy.silentServer()) {
      Exit exit = caller.args("" + server.port(), "" + ownTimeoutMillis).run();
      assertThat(exit.status()).as(exit.stderr()).isZero();
      return exit;
    }
  }
}
