package io.seawall.it.soak;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** The bank's policy file, in each of its versions. */
final class PolicyFile {
  /** The size of each bulkhead at rest. The limit on incoming requests is one less. */
  static final int PERMITS = 4;

  /** -Dsoak.retry=GET,POST shows that the books find a doubled write. */
  private static final String RETRIED = System.getProperty("soak.retry", "GET");

  private static final String TEXT =
      """
      # version {version}
      report: {report}
      fleet: {fleet}
      defaults:
        timeout: {attempt: {attempt}ms, total: {total}ms}
        retry: {attempts: 3, backoff: 50ms, methods: [{retried}]}
        breaker: {open: 500ms}
        bulkhead: {max-concurrent: {permits}, max-wait: 50ms}
      policies:
        - name: shared
          match: {protocol: http, host: "127.0.0.1:{jdk}"}
          bulkhead: {scope: {scope}}
        - {name: grpc-reads, match: {protocol: grpc, path: /Notices/Read}, retry: on}
        - {name: socket, match: {protocol: tcp, host: "127.0.0.1:{socket}"}}
        - {name: method, match: {call: "com.example.bank.Lines$Vendor#request"}}
        - {name: others, match: {protocol: [http, jdbc, grpc, redis]}}
      inbound:
        - name: customers
          match: {path: /customer/**}
          max-concurrent: {requests}
          deadline: {deadline}ms
      """;

  final Path path = Files.createTempDirectory(Path.of("target"), "soak").resolve("policy.yaml");

  private final Servers servers;
  private int version = -1;
  private boolean inAFleet = true;
  private boolean reports = true;

  PolicyFile(Servers servers) throws IOException {
    this.servers = servers;
    relax();
  }

  int reloads() {
    return version;
  }

  /** Only outside a fleet does the report decide whether the agent measures calls at all. */
  void setInAFleet(boolean inAFleet) {
    this.inAFleet = inAFleet;
  }

  void vary(Random random) throws IOException {
    reports = random.nextBoolean();
    write(400 + random.nextInt(600), 2 + random.nextInt(4));
  }

  /** Leaves the report alone, so that the guards stay, and with them any permit that has leaked. */
  void relax() throws IOException {
    write(30_000, PERMITS);
  }

  private void write(int attemptMillis, int permits) throws IOException {
    String redis = "redis://:" + PASSWORD + "@127.0.0.1:" + servers.fleet.proxy.port();
    String text =
        TEXT.replace("{version}", "" + ++version)
            .replace("{report}", reports ? "" + path.resolveSibling("report.yaml") : "none")
            .replace("{fleet}", inAFleet ? "{name: bank, redis: '" + redis + "'}" : "off")
            .replace("{scope}", inAFleet ? "fleet" : "jvm")
            .replace("{attempt}", "" + attemptMillis)
            .replace("{total}", "" + 2 * attemptMillis)
            .replace("{deadline}", "" + 3 * attemptMillis / 4)
            .replace("{permits}", "" + permits)
            .replace("{requests}", "" + (permits - 1))
            .replace("{retried}", RETRIED)
            .replace("{jdk}", "" + servers.client("jdk").port())
            .replace("{socket}", "" + servers.client("socket").port());
    Files.move(Files.writeString(path.resolveSibling("next.yaml"), text), path, ATOMIC_MOVE);
  }
}
