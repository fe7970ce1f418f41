package io.seawall.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.Jedis;

/** A real redis-server, whose scripts read a fake clock. */
final class LocalRedis implements BeforeAllCallback, AfterAllCallback {
  private static final String PROGRAM = "/usr/bin/redis-server";

  Jedis client;

  private final Map<String, String> loaded = new HashMap<>();
  private Process process;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    boolean isRequired = "fail".equals(System.getProperty("skips"));
    assumeTrue(isRequired || Files.isExecutable(Path.of(PROGRAM)), "install redis-server");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    process =
        new ProcessBuilder(PROGRAM, "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
            .start();
    BufferedReader log = process.inputReader();
    assertThat(log.lines().anyMatch(line -> line.contains("Ready to accept"))).isTrue();
    client = new Jedis("127.0.0.1", port, 60_000);
  }

  @SuppressWarnings("unchecked")
  List<String> eval(String script, List<String> keys, List<String> args, long millis) {
    String sha =
        loaded.computeIfAbsent(
            script,
            text ->
                client.scriptLoad(
                    text.replace("redis.call('TIME')", "{1e9, table.remove(ARGV) * 1000}")));
    List<String> timed = new ArrayList<>(args);
    timed.add("" + millis);
    return (List<String>) client.evalsha(sha, keys, timed);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (process != null) {
      client.close();
      process.destroy();
    }
  }
}
