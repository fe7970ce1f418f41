package io.seawall.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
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
  private final Process process;

  public RedisServer(String... options) throws IOException {
    Prerequisites.require(Files.isExecutable(PROGRAM), "Redis", "install redis-server");
    port = freePort();
    List<String> command =
        new ArrayList<>(
            List.of(PROGRAM.toString(), "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
    command.addAll(List.of(options));
    process =
        new ProcessBuilder(command)
            .directory(Path.of("target").toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Eventually.patiently("Redis has started", this::answers);
  }

  /** It has all the slots, and serves them after two seconds. */
  public static RedisServer clusterOfOne() throws IOException {
    String file = "nodes-" + UUID.randomUUID() + ".conf";
    RedisServer node =
        new RedisServer(
            "--cluster-enabled",
            "yes",
            "--cluster-port",
            "" + freePort(),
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

  private static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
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
    return socket;
  }

  private static BufferedReader send(Socket socket, String lines) throws IOException {
    socket.getOutputStream().write((lines + "\r\n").getBytes(UTF_8));
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
