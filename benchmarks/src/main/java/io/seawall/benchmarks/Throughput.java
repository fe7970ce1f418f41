package io.seawall.benchmarks;

import com.example.load.GrpcEcho;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import io.grpc.Server;
import io.seawall.benchmarks.HaProxy.Mode;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RedisServer;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** Each client's calls per second over loopback: alone, with Seawall and through HAProxy. */
final class Throughput {
  /** No two JVMs compile alike, so each round has new ones. */
  private static final int ROUNDS = 3;

  private Throughput() {}

  static void measure(int httpPort) throws Exception {
    Table.heading(
        "Client",
        "Calls per second, no agent",
        "Kept with Seawall",
        "Seawall adds",
        "HAProxy adds",
        "Ratio");
    for (String client :
        List.of(
            "JDK HttpClient",
            "OkHttp",
            "HttpURLConnection",
            "URL.openStream",
            "Apache HttpClient 4",
            "Apache HttpClient 5",
            "Apache HttpAsyncClient 4",
            "Apache HttpClient 5 async",
            "Reactor Netty")) {
      row(new Race(client, "plain.yaml", httpPort, ""), Mode.HTTP);
    }
    row(new Race("OkHttp, with `report` and `metrics`", "measured.yaml", httpPort, ""), Mode.HTTP);
    measureGrpc();
    measurePostgres();
    try (RedisServer redis = new RedisServer()) {
      row(new Race("Jedis", "plain.yaml", redis.port, ""), Mode.TCP);
      row(new Race("Lettuce", "plain.yaml", redis.port, ""), Mode.TCP);
      row(new Race("A socket", "sockets.yaml", redis.port, ""), Mode.TCP);
    }
    measureLdap();
  }

  private static void measureGrpc() throws Exception {
    Server server = GrpcEcho.serve();
    try {
      for (String client : List.of("gRPC", "gRPC with a deadline of its own")) {
        row(new Race(client, "plain.yaml", server.getPort(), ""), Mode.HTTP2);
      }
    } finally {
      server.shutdownNow();
    }
  }

  private static void measurePostgres() throws Exception {
    Postgres postgres = Postgres.shared();
    String database =
        "%s?user=%s&password=%s"
            .formatted(postgres.createDatabase(), DatabaseServer.USER, DatabaseServer.PASSWORD);
    row(new Race("PostgreSQL through HikariCP", "plain.yaml", postgres.port(), database), Mode.TCP);
  }

  private static void measureLdap() throws Exception {
    InMemoryDirectoryServerConfig settings = new InMemoryDirectoryServerConfig("dc=example");
    settings.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
    try (InMemoryDirectoryServer server = new InMemoryDirectoryServer(settings)) {
      server.add("dn: dc=example", "objectClass: domain", "dc: example");
      server.startListening();
      row(new Race("LDAP", "sockets.yaml", server.getListenPort(), ""), Mode.TCP);
    }
  }

  /** -Dinclude=REGEX chooses the rows in whose names it is found. */
  private static void row(Race race, Mode mode) throws Exception {
    if (!Pattern.compile(System.getProperty("include", "")).matcher(race.client()).find()) {
      return;
    }
    List<Race.Rates> rounds = new ArrayList<>();
    try (HaProxy sidecar = new HaProxy(mode, race.port())) {
      for (int round = 0; round < ROUNDS; round++) {
        rounds.add(race.run(sidecar.port, round == 0));
      }
    }
    List<Double> kept = each(rounds, rates -> 100 * rates.guarded() / rates.alone());
    double ours = Table.median(each(rounds, rates -> 1e6 / rates.guarded() - 1e6 / rates.alone()));
    double hop = Table.median(each(rounds, rates -> 1e6 / rates.proxied() - 1e6 / rates.alone()));
    Table.row(
        race.client(),
        "%,.0f".formatted(Table.median(each(rounds, Race.Rates::alone))),
        "%.0f%% (%.0f to %.0f)"
            .formatted(Table.median(kept), Collections.min(kept), Collections.max(kept)),
        "%.1f µs".formatted(ours),
        "%.0f µs".formatted(hop),
        "%.2f".formatted(ours / hop));
  }

  private static List<Double> each(List<Race.Rates> rounds, ToDoubleFunction<Race.Rates> figure) {
    return rounds.stream().map(figure::applyAsDouble).toList();
  }
}
