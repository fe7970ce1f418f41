package io.seawall.it.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.ledger.Stores;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.SearchScope;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.seawall.it.support.MariaDb;
import io.seawall.it.support.RedisServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import redis.clients.jedis.Jedis;

/** Each kind of client is stalled, times out and recovers, and no write is lost or doubled. */
final class ClientsIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @Test
  void http() throws Exception {
    try (Api api = new Api()) {
      String clients = "jdk okhttp url apache4 apache5 async4 async5 reactor";
      passes("{protocol: http}", api.port(), api.url(), clients, api::entries);
    }
  }

  @Test
  void aSocket() throws Exception {
    try (Api api = new Api()) {
      passes(tcp(api.port()), api.port(), api.url(), "socket", api::entries);
    }
  }

  @Test
  void aNamedMethod() throws Exception {
    try (Api api = new Api()) {
      String match = "{call: 'com.example.ledger.Stores#postByHand'}";
      passes(match, api.port(), api.url(), "socket", api::entries);
    }
  }

  @Test
  void mariaDb() throws Exception {
    Table table = new Table(MariaDb.shared());
    int port = table.server.port();
    passes("{protocol: jdbc}", port, table.url(port), "hikari", table::entries);
  }

  @Test
  void redis() throws Exception {
    try (RedisServer redis = new RedisServer();
        Jedis reader = new Jedis("127.0.0.1", redis.port)) {
      String url = "redis://127.0.0.1:" + redis.port;
      passes(
          "{protocol: redis}",
          redis.port,
          url,
          "jedis lettuce",
          () -> reader.lrange("entries", 0, -1));
    }
  }

  @Test
  void grpc() throws Exception {
    Collection<String> entries = new ConcurrentLinkedQueue<>();
    ServerCalls.UnaryMethod<String, String> write =
        (entry, answer) -> {
          entries.add(entry);
          answer.onNext("stored");
          answer.onCompleted();
        };
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(LOOPBACK, 0))
            .addService(
                ServerServiceDefinition.builder("Ledger")
                    .addMethod(Stores.WRITE, ServerCalls.asyncUnaryCall(write))
                    .build())
            .build()
            .start();
    try {
      int port = server.getPort();
      passes("{protocol: grpc}", port, "127.0.0.1:" + port, "grpc", () -> entries);
    } finally {
      server.shutdownNow();
    }
  }

  @Test
  void ldap() throws Exception {
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("o=ledger");
    config.setSchema(null);
    config.setListenerConfigs(InMemoryListenerConfig.createLDAPConfig("ldap", LOOPBACK, 0, null));
    try (InMemoryDirectoryServer directory = new InMemoryDirectoryServer(config)) {
      directory.add("dn: o=ledger", "objectClass: top");
      directory.startListening();
      int port = directory.getListenPort();
      passes(
          tcp(port),
          port,
          "ldap://127.0.0.1:" + port + "/o=ledger",
          "ldap",
          () ->
              directory.search("o=ledger", SearchScope.ONE, "(cn=*)").getSearchEntries().stream()
                  .map(entry -> entry.getAttributeValue("cn"))
                  .toList());
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void nettysNativeTransportCannotBeDrilledAloneOrBesideAnotherClient() throws Exception {
    String policy = "policies: [{name: all, timeout: 1s}]";
    try (Api alone = new Api();
        Api shared = new Api();
        Service service =
            new Service(
                Service.ledger().policy(policy),
                "reactor=" + alone.url(),
                "reactor=" + shared.url(),
                "okhttp=" + shared.url())) {
      service.drill(alone.port(), "1s").is(2, "cannot be drilled");
      service.drill(shared.port(), "3s").is(2, "cannot be drilled");
    }
  }

  private static String tcp(int port) {
    return "{protocol: tcp, host: '127.0.0.1:" + port + "'}";
  }

  private static void passes(
      String match, int port, String url, String clients, Callable<Collection<String>> stored)
      throws Exception {
    String[] names = clients.split(" ", -1);
    try (Service service =
        new Service(
            "policies: [{name: all, match: " + match + ", timeout: 1s}]",
            Stream.of(names).map(name -> name + "=" + url).toArray(String[]::new))) {
      service.drill(port, "3s").is(0, "PASS", ", by " + names.length + " call");

      assertThat(service.ask("failed").split(" ", -1)).containsExactlyInAnyOrder(names);
      service.hasLostAndDoubledNothing(stored);
    }
  }
}
