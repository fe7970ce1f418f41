package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.FaultServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each family of clients on each other JDK that it exists on. */
final class JavaVersionsIT {
  private static final String POLICY =
      """
      policies:
        - {name: timed, match: {path: /timed}, timeout: 300ms, breaker: {consecutive-failures: 1, open: 1h}}
        - {name: retried, match: {path: /retried}, retry: {backoff: 1ms}, bulkhead: 1}
      """;

  static Stream<Client> clients() {
    return Stream.of(8, 11, 21, 25)
        .flatMap(
            java ->
                Stream.of(Client.JDK, Client.OKHTTP_4, Client.APACHE_4, Client.APACHE_5, Client.URL)
                    .filter(client -> java > 8 || !client.equals(Client.JDK))
                    .map(
                        client ->
                            new Client(
                                client.family().name() + " on Java " + java,
                                client.family(),
                                client.jars(),
                                java)));
  }

  @ParameterizedTest
  @MethodSource("clients")
  @Execution(ExecutionMode.SAME_THREAD)
  void theFourSectionsWork(Client client) throws Exception {
    try (App app = new App(client, POLICY);
        FaultServer server = FaultServer.start(status(503, "busy"), OK, SILENCE)) {
      app.get(server, "/retried").call().isOk();
      app.get(server, "/retried").start();
      server.awaitRequests(3);
      app.get(server, "/retried").call().isRefusal("bulkhead");
      app.get(server, "/timed").call().isTimeout(client);
      app.get(server, "/timed").call().isRefusal("breaker");
      // Apache HttpClient 5 has SLF4J print that it has no logger.
      assertThat(app.stderr().lines())
          .allMatch(line -> line.matches("(INFO|WARN) seawall: .*|SLF4J.*"));
    }
  }
}
