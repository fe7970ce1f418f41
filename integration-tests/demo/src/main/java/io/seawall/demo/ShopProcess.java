package io.seawall.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The shop in a JVM of its own. */
final class ShopProcess implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final int PATIENCE_SECONDS = 5;

  private final Path log = Files.createTempFile("shop", ".log");
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private final Process process;

  ShopProcess(List<String> flags, String services) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(JAVA);
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of("com.example.shop.Shop", services));
    process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    BufferedReader output = process.inputReader(UTF_8);
    if (!"open".equals(output.readLine())) {
      throw new IOException("The shop did not start:\n" + Files.readString(log));
    }
    Thread reader = new Thread(() -> output.lines().forEach(lines::add));
    reader.setDaemon(true);
    reader.start();
  }

  long pid() {
    return process.pid();
  }

  void order(String dependency, int calls, int threads) throws IOException {
    process.outputWriter(UTF_8).append(dependency + " " + calls + " " + threads + "\n").flush();
  }

  /** Returns how each call ended, leaving out those that the demo tired of waiting for. */
  List<String> play(Scenario scenario) throws IOException, InterruptedException {
    String prefix = scenario.dependency() + " ";
    order(scenario.dependency(), scenario.calls(), scenario.threads());
    List<String> endings = new ArrayList<>();
    while (endings.size() < scenario.calls()) {
      String line = lines.poll(PATIENCE_SECONDS, SECONDS);
      if (line == null) {
        break;
      }
      if (line.startsWith(prefix)) {
        endings.add(line.substring(prefix.length()));
      }
    }
    return endings;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
    Files.delete(log);
  }
}
