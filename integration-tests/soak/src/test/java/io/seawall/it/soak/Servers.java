package io.seawall.it.soak;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static io.seawall.it.support.DatabaseServer.USER;

import com.example.bank.Grpc;
import com.example.bank.RedisClients;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.seawall.it.soak.NoticeServer.Mood;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A server of its own for each client, and the Redis of the fleet's limit. */
final class Servers implements AutoCloseable {
  record Client(String name, Destination destination, String url, Callable<List<Integer>> stored) {
    int port() {
      return destination.proxy.port();
    }
  }

  private static final String[] SCHEMA = {
    "create table accounts (id int primary key, balance bigint)",
    "insert into accounts select generate_series(0, 99), 1000",
    // No key, so that a repeated write is stored and seen.
    "create table ledger (id int, payer int, payee int, amount int)",
    "create table audit (id int)"
  };

  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  final List<Client> clients = new ArrayList<>();
  final List<Destination> destinations = new ArrayList<>();
  final Destination fleet;

  private final Deque<AutoCloseable> running = new ArrayDeque<>();
  private final Postgres postgres = Postgres.shared();
  private final String database = postgres.createDatabase(SCHEMA);
  private final Connection lockHolder = keep(postgres.connect(database));
  private final RedisServer jedisServer = startRedis();

  Servers() throws Exception {
    addDatabase();
    for (String name : "jdk okhttp url apache4 apache5 async4 async5 reactor".split(" ", -1)) {
      addHttp(name);
    }
    addGrpc();
    addRedis("jedis", jedisServer)
        .withLosses()
        .with(() -> jedisServer.run("CLIENT UNPAUSE"), this::pauseJedisWrites);
    // Lettuce itself sends commands again when the network ends a connection.
    addRedis("lettuce", startRedis());
    addLines("socket");
    addLines("method");
    RedisServer redis = startRedis();
    fleet = behindAProxy(redis.port).withLosses().with(() -> {}, redis::restartEmpty);
  }

  Client client(String name) {
    return clients.stream().filter(client -> client.name.equals(name)).findAny().orElseThrow();
  }

  List<String> query(String sql) throws SQLException {
    return postgres.query(database, sql);
  }

  /** Blocks every query of the bank's until the database is healed. */
  void lockAudit() throws SQLException {
    hold("lock table audit");
  }

  /** Logins still pass. */
  void pauseJedisWrites() throws IOException {
    jedisServer.run("CLIENT PAUSE 60000 WRITE");
  }

  void heal() throws Exception {
    for (Destination destination : destinations) {
      destination.heal();
    }
  }

  private void addDatabase() throws Exception {
    lockHolder.setAutoCommit(false);
    Destination destination = behindAProxy(postgres.port()).withLosses();
    destination.with(
        lockHolder::rollback,
        this::lockAudit,
        () -> hold("select * from accounts where id < 20 for update skip locked"));
    String url = postgres.url(destination.proxy.port(), database);
    String login = "&user=" + USER + "&password=" + PASSWORD;
    clients.add(
        new Client(
            "jdbc", destination, url + login, () -> numbers(query("select id from ledger"))));
  }

  /** A transaction that the bank left open for good would block this, and so fails the soak. */
  private void hold(String lockingSql) throws SQLException {
    try (Statement statement = lockHolder.createStatement()) {
      statement.setQueryTimeout(30);
      statement.execute(lockingSql);
    }
  }

  private void addHttp(String name) throws IOException {
    Inbox inbox = new Inbox();
    NoticeServer server = keep(new NoticeServer(inbox));
    add(name, server.port(), "http://%s/", inbox::stored)
        .withLosses()
        .with(
            () -> server.become(Mood.HEALTHY),
            () -> server.become(Mood.FLAKY),
            () -> server.become(Mood.UNAVAILABLE),
            () -> server.become(Mood.SILENT),
            () -> server.become(Mood.STALLED_BODY));
  }

  private void addGrpc() throws IOException {
    // The server would print a stack trace for each stream that a fault ends.
    GRPC_LOG.setLevel(Level.SEVERE);
    Inbox inbox = new Inbox();
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                ServerServiceDefinition.builder("Notices")
                    .addMethod(Grpc.READ, echoAfter(text -> {}))
                    .addMethod(Grpc.WRITE, echoAfter(inbox::store))
                    .build())
            .build()
            .start();
    running.push(server::shutdownNow);
    add("grpc", server.getPort(), "%s", inbox::stored).withLosses();
  }

  private static ServerCallHandler<String, String> echoAfter(Consumer<String> work) {
    return ServerCalls.asyncUnaryCall(
        (text, answer) -> {
          work.accept(text);
          answer.onNext(text);
          answer.onCompleted();
        });
  }

  private RedisServer startRedis() throws IOException {
    return keep(new RedisServer("--requirepass", PASSWORD));
  }

  private Destination addRedis(String name, RedisServer redis) throws IOException {
    String all = "LRANGE " + RedisClients.LIST + " 0 -1";
    return add(name, redis.port, "redis://:" + PASSWORD + "@%s", () -> numbers(redis.ask(all)));
  }

  private void addLines(String name) throws IOException {
    Inbox inbox = new Inbox();
    add(name, keep(new LineServer(inbox)).port(), "tcp://%s", inbox::stored).withLosses();
  }

  private Destination add(String name, int port, String url, Callable<List<Integer>> stored)
      throws IOException {
    Destination destination = behindAProxy(port);
    String address = "127.0.0.1:" + destination.proxy.port();
    clients.add(new Client(name, destination, url.replace("%s", address), stored));
    return destination;
  }

  private Destination behindAProxy(int port) throws IOException {
    Destination destination = new Destination(keep(new FaultProxy(port)));
    destinations.add(destination);
    return destination;
  }

  private <T extends AutoCloseable> T keep(T server) {
    running.push(server);
    return server;
  }

  private static List<Integer> numbers(List<String> texts) {
    return texts.stream().map(Integer::valueOf).toList();
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable server : running) {
      server.close();
    }
  }
}
