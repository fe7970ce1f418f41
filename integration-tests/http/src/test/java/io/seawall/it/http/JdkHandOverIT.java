package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Jdk;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JDK's client gives a body to a second thread only if its subscriber may block. */
final class JdkHandOverIT {
  private static final String POLICY =
      """
      policies:
        - {name: timed, match: {path: /timed}, timeout: 1s}
        - {name: patient, timeout: 1m}
      """;

  static IntStream versions() {
    return IntStream.of(Jdk.current().version(), 21, 25).distinct();
  }

  @ParameterizedTest
  @MethodSource("versions")
  @Execution(ExecutionMode.SAME_THREAD)
  void aGuardedBodyIsHandedOverOnlyIfItsSubscriberMayBlock(int java) throws Exception {
    Client client = new Client("JDK " + java, Client.Family.JDK, null, java);
    Reply stall = status(200, "start", "Content-Length: 1000").then(SILENCE);
    try (App app = new App(client, POLICY);
        FaultServer forString = FaultServer.start(OK);
        FaultServer forMapper = FaultServer.start(OK, stall)) {
      assertThat(isHandedOver(app.get(forString, "/").with("style", "ofString"))).isFalse();
      assertThat(isHandedOver(app.get(forMapper, "/").with("style", "blockingMapper"))).isTrue();
      app.get(forMapper, "/timed").with("style", "blockingMapper").call().isTimeoutInBody(client);
      assertThat(app.stderr()).doesNotContain("internal fault");
    }
  }

  private static boolean isHandedOver(Order order) {
    return order.with("watchHandOver", true).call().isOk().seen().flag("handedOver");
  }
}
