package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Under a SecurityManager, the adapters need no permission of the application's. */
@Execution(ExecutionMode.SAME_THREAD)
final class SandboxIT {
  private static final String POLICY =
      """
      policies:
        - {name: timed, match: {path: /timed}, timeout: 500ms}
        - {name: spare, match: {path: /spare}, breaker: {force: open}, fallback: {status: 200, body: spare}}
        - name: rest
          timeout: {idle: 1m, total: 1m}
          retry: {backoff: 1ms, methods: [PUT]}
          deadline-header: X-Timeout-Ms
      """;

  /** What the drivers and their clients need with no agent. */
  private static final String GRANTS =
      """
      grant codeBase "%s" { permission java.security.AllPermission; };
      grant {
        permission java.net.SocketPermission "127.0.0.1:1-", "connect,resolve";
        permission java.net.URLPermission "http://127.0.0.1:*/-", "*:*";
        permission java.net.URLPermission "https://127.0.0.1:*/-", "*:*";
        permission java.lang.RuntimePermission "modifyThread";
        permission java.net.NetPermission "*";
        permission java.util.PropertyPermission "*", "read,write";
        permission java.io.FilePermission "<<ALL FILES>>", "read";
      };
      """;

  static Stream<Client> clients() {
    Client url8 = new Client("HttpURLConnection 8", Client.Family.URL, null, 8);
    return Stream.concat(Client.MAIN.stream(), Stream.of(Client.APACHE_LEGACY, Client.JDK_21, url8))
        // Java 24 has no SecurityManager.
        .filter(client -> client.java() < 24)
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("clients")
  void retriesTimeoutsAndFallbacksWork(Client client) throws Exception {
    Path grants = Files.createTempFile(Path.of("target"), "grants", ".policy");
    Files.writeString(grants, GRANTS.formatted(Jvm.AGENT_JAR.toUri()));
    try (App app =
        new App(client, POLICY, "-Djava.security.manager", "-Djava.security.policy=" + grants)) {
      boolean classic = client.family().isClassic();
      exercise(app, client, Wire.HTTP1, false);
      exercise(app, client, classic ? Wire.HTTP1_TLS : Wire.HTTP2_TLS, !classic);
      assertThat(app.stderr())
          .doesNotContain("internal fault", "access denied", "not protected", "unprotected");
    }
  }

  private static void exercise(App app, Client client, Wire wire, boolean async) throws Exception {
    try (FaultServer server = FaultServer.start(wire, status(503, "busy"), OK, SILENCE)) {
      Order upload = app.get(server, "/").sending("PUT", "file").with("source", "stream");
      upload.with("async", async).with("via", "context").with("style", "stream").call().isOk();
      app.get(server, "/spare").with("async", async).call().is(200, "spare");
      app.get(server, "/timed").with("async", async).call().isTimeout(client);
      server.awaitIdle();
    }
  }
}
