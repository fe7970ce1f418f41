package io.seawall.it.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Prerequisites;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a person at a shell does. */
final class Operator {
  private Operator() {}

  static RunningJvm.Exit command(Object... words) throws IOException, InterruptedException {
    return Jvm.of("-jar", Jvm.AGENT_JAR.toString())
        .args(Stream.of(words).map(String::valueOf).toArray(String[]::new))
        .run();
  }

  /** The output of a command that must succeed. */
  static String output(Object... words) throws IOException, InterruptedException {
    RunningJvm.Exit exit = command(words);
    assertThat(exit.status()).as(exit.stderr()).isZero();
    return String.join("\n", exit.stdout()) + "\n";
  }

  /** The lines of a status about the calls that wait for one destination, or else none. */
  static String waiting(String status, String destination) {
    Matcher lines =
        Pattern.compile("(?m)^  " + Pattern.quote(destination) + ": \\d+ waiting\n(    .*\n)+")
            .matcher(status);
    return lines.find() ? lines.group() : "";
  }

  /** The output of an installed program that must succeed. */
  static String program(String input, String... words) throws IOException, InterruptedException {
    Path errors = Files.createTempFile(Path.of("target"), "program", ".txt");
    Process process = new ProcessBuilder(words).redirectError(errors.toFile()).start();
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output + Files.readString(errors)).isZero();
    return output;
  }

  static void requireInstalled(String program) {
    Prerequisites.require(
        Files.isExecutable(Path.of("/usr/bin", program)), program, "apt-get install " + program);
  }

  static void replace(Path file, String text) throws IOException {
    Files.move(
        Files.writeString(file.resolveSibling("draft"), text),
        file,
        StandardCopyOption.ATOMIC_MOVE);
  }

  static String ask(RunningJvm courier, String order) throws IOException, InterruptedException {
    courier.send(order);
    return courier.readLine();
  }

  static String fetch(int port, String path) throws IOException {
    try (InputStream in = new URL("http://127.0.0.1:" + port + path).openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** From a port that may not be open yet. */
  static String awaitAnswer(int port, String path) throws IOException {
    Eventually.patiently("port " + port + " answers", () -> !fetch(port, path).isEmpty());
    return fetch(port, path);
  }

  /** The sum over all series of a metric. */
  static long metric(int port, String name) throws IOException {
    return sum(fetch(port, "/metrics"), name);
  }

  static long sum(String metrics, String name) {
    List<String> series =
        metrics.lines().filter(line -> line.matches("seawall_" + name + "[ {].*")).toList();
    assertThat(series).as(name).isNotEmpty();
    return (long)
        series.stream()
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
            .sum();
  }
}
