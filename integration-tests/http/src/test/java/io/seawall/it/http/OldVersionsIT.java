package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.OldApacheDriver;
import io.seawall.it.http.app.OldOkHttpDriver;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An old client is protected, or else works as ever and is named in the log. */
@Execution(ExecutionMode.SAME_THREAD)
final class OldVersionsIT {
  private static final String POLICY =
      """
      policies:
        - {name: timed, match: {path: /timed}, timeout: 500ms}
        - {name: rest, timeout: 1m, retry: {backoff: 1ms, methods: [GET, PUT]}, deadline-header: X-Timeout-Ms}
      """;

  static Stream<Client> unprotected() {
    return Stream.concat(
        Stream.of("3.0", "3.8", "3.11")
            .map(it -> Client.drivenBy(OldOkHttpDriver.class, "OkHttp " + it, "okio1 okhttp" + it)),
        Stream.of("4.0", "4.1", "4.2")
            .map(
                it ->
                    Client.drivenBy(OldApacheDriver.class, "Apache " + it, "commons apache" + it)));
  }

  static Stream<Client> oldestProtected() {
    return Stream.of(
        Client.APACHE_4.with("Apache 4.3", "commons apache4.3"),
        Client.APACHE_LEGACY.with("Apache 4.3 DefaultHttpClient", "commons apache4.3"),
        Client.APACHE_5.with("Apache 5.0", "commons apache5.0"));
  }

  @ParameterizedTest
  @MethodSource("unprotected")
  void anUnprotectedVersionWorksAndIsNamedOnce(Client client) throws Exception {
    try (App app = new App(client, POLICY);
        FaultServer server = FaultServer.start()) {
      for (boolean async : List.of(false, true)) {
        server.script(status(503, "busy"), OK, SILENCE);
        Order order = app.get(server, "/").with("async", async);
        order.call().is(503, "busy");
        order.sending("POST", "order").call().isOk();
        int before = server.requests().size();
        Pending hanging = order.start();
        server.awaitRequests(before + 1);
        hanging.cancel().outcome().isFailure(IOException.class);
      }

      assertThat(
              app.stderrWith("not protected")
                  .lines()
                  .filter(line -> line.matches("(WARN|ERROR) seawall.*")))
          .singleElement()
          .asString()
          .containsPattern("(OkHttp before 3.12|Apache HttpClient before 4.3) are not protected");
    }
  }

  @ParameterizedTest
  @MethodSource("oldestProtected")
  void theOldestProtectedVersionIsRetriedAndTimed(Client client) throws Exception {
    try (App app = new App(client, POLICY);
        FaultServer server = FaultServer.start(status(503, "busy"), OK, SILENCE)) {
      Order upload = app.get(server, "/").sending("PUT", "file").with("source", "stream");
      upload.with("via", "context").call().isOk();
      assertThat(server.requests()).extracting(Exchange::body).containsExactly("file", "file");
      assertThat(server.requests().get(1).header("X-Timeout-Ms")).isNotNull();

      app.get(server, "/timed").call().isTimeout(client);
      server.awaitIdle();
      assertThat(app.stderr()).doesNotContain("internal fault", "not protected");
    }
  }
}
