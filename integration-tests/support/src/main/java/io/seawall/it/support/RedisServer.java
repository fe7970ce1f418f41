package io.seawall.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.frequency;

import io.seawall.it.support.http.Tls;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A redis-server on a loopback port, which saves nothing. */
public final class RedisServer implements AutoCloseable {
  private static final Path PROGRAM = Path.of("/usr/bin/redis-server");

  public final int port;

  private final Path directory = Files.createTempDirectory(Path.of("target"), "redis");
  private final List<String> command = new ArrayList<>(List.of(PROGRAM.toString()));
  private final String password;
  private Process process;

  /** With {@code --requirepass} among the options, its own methods log in. */
  public RedisServer(String... options) throws IOException {
    this("", List.of(options));
  }

  /** A sentinel cannot do without a file, so each server gets one. */
  private RedisServer(String configuration, List<String> options) throws IOException {
    Prerequisites.require(Files.isExecutable(PROGRAM), "Redis", "install redis-server");
    port = Ports.free();
    int requirepass = options.indexOf("--requirepass");
    password = requirepass < 0 ? null : options.get(requirepass + 1);
    Path file = Files.writeString(directory.resolve("redis.conf"), configuration);
    command.add(file.toAbsolutePath().toString());
    command.addAll(List.of("--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
    command.addAll(options);
    start();
  }

  /** The options with which it also serves TLS on this port. Trust {@link Tls#certificateFile}. */
  public static String[] tlsOptions(int tlsPort, String... more) throws IOException {
    List<String> options = new ArrayList<>(List.of(more));
    options.addAll(List.of("--tls-port", "" + tlsPort, "--tls-auth-clients", "no"));
    options.addAll(List.of("--tls-cert-file", Tls.certificateFile().toString()));
    options.addAll(List.of("--tls-key-file", Tls.keyFile().toString()));
    return options.toArray(String[]::new);
  }

  /** Starts a replica with the same password, and waits until it has this server's data. */
  public RedisServer replica() throws IOException {
    run("CONFIG SET repl-diskless-sync-delay 0");
    List<String> options = new ArrayList<>(List.of("--replicaof", "127.0.0.1", "" + port));
    if (password != null) {
      options.addAll(List.of("--requirepass", password, "--masterauth", password));
    }
    RedisServer replica = new RedisServer("", options);
    Eventually.patiently(
        "the replica has caught up", () -> replica.ask("ROLE").contains("connected"));
    return replica;
  }

  /**
   * Starts a sentinel that alone fails over once this server has been silent for two seconds. Start
   * the replicas first, or it takes ten seconds to hear of them.
   */
  public RedisServer sentinel(String masterName, String... options) throws IOException {
    String configuration =
        """
        sentinel monitor %1$s 127.0.0.1 %2$d 1
        sentinel down-after-milliseconds %1$s 2000
        sentinel failover-timeout %1$s 5000
        """
            .formatted(masterName, port);
    if (password != null) {
      configuration += "sentinel auth-pass %s \"%s\"\n".formatted(masterName, password);
    }
    List<String> all = new ArrayList<>(List.of("--sentinel"));
    all.addAll(List.of(options));
    RedisServer sentinel = new RedisServer(configuration, all);
    long replicas = ask("INFO replication").stream().filter(l -> l.matches("slave\\d.*")).count();
    Eventually.patiently(
        "the sentinel knows each replica's state",
        () -> frequency(sentinel.ask("SENTINEL REPLICAS " + masterName), "ok") == replicas);
    return sentinel;
  }

  /** Kills it if it runs, and starts it on the same port with no data and no scripts. */
  public void restartEmpty() throws IOException {
    close();
    Files.deleteIfExists(directory.resolve("dump.rdb"));
    start();
  }

  /** It has all the slots, and serves them after two seconds. */
  public static RedisServer clusterOfOne() throws IOException {
    String file = "nodes-" + UUID.randomUUID() + ".conf";
    RedisServer node =
        new RedisServer(
            "--cluster-enabled",
            "yes",
            "--cluster-port",
            "" + Ports.free(),
            "--cluster-config-file",
            file,
            "--cluster-announce-ip",
            "127.0.0.1");
    node.run("CLUSTER ADDSLOTSRANGE 0 16383");
    return node;
  }

  /** Gives the reply to the last of these commands, which must have no array for a reply. */
  public String run(String... commands) throws IOException {
    try (Socket socket = connect()) {
      BufferedReader replies = send(socket, String.join("\r\n", commands));
      String reply = null;
      for (int i = 0; i < commands.length; i++) {
        String line = replies.readLine();
        reply = line.equals("$-1") ? "null" : line.startsWith("$") ? replies.readLine() : line;
      }
      return reply;
    }
  }

  /** The lines of one command's reply, with arrays flattened and without the protocol's marks. */
  public List<String> ask(String command) throws IOException {
    try (Socket socket = connect()) {
      String end = UUID.randomUUID().toString();
      // A sentinel knows no ECHO, but any server names the command that it does not know.
      return send(socket, command + "\r\n" + end)
          .lines()
          .takeWhile(line -> !line.contains(end))
          .filter(line -> !line.matches("[*$]-?\\d+"))
          .map(line -> line.replaceFirst("^[+:]", ""))
          .toList();
    }
  }

  public long count(String key) throws IOException {
    return Long.parseLong(run("INCRBY " + key + " 0").substring(1));
  }

  public boolean hasSubscriber(String channel) throws IOException {
    try (Socket socket = connect()) {
      return send(socket, "PUBSUB CHANNELS " + channel).readLine().equals("*1");
    }
  }

  /** The commands that it runs meanwhile, without their times and addresses. */
  public List<String> monitor(Callable<?> work) throws Exception {
    try (Socket socket = connect()) {
      BufferedReader lines = send(socket, "MONITOR");
      lines.readLine();
      work.call();
      run("ECHO over");
      List<String> commands = new ArrayList<>();
      for (String line = lines.readLine(); !line.contains("\"over\""); line = lines.readLine()) {
        commands.add(line.substring(line.indexOf(']') + 2));
      }
      return commands;
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void start() throws IOException {
    process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log.txt").toFile())
            .start();
    Eventually.patiently("Redis has started in " + directory, this::answers);
  }

  private boolean answers() throws IOException {
    try {
      return run("PING").equals("+PONG");
    } catch (ConnectException notYet) {
      return false;
    }
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    if (password != null) {
      send(socket, "AUTH \"" + password + "\"").readLine();
    }
    return socket;
  }

  private static BufferedReader send(Socket socket, String lines) throws IOException {
    socket.getOutputStream().write((lines + "\r\n").getBytes(UTF_8));
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
