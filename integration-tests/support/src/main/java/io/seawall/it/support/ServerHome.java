package io.seawall.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A temporary directory and the server in it. Neither outlives this JVM, even a killed one. */
final class ServerHome {
  /** PostgreSQL refuses to run as root, so root runs the servers as "nobody". */
  private static final List<String> UNPRIVILEGED =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  /** The shell's stdin is a pipe from this JVM, so "read" returns however the JVM ends. */
  private static final String SUPERVISOR =
      """
      trap '' HUP INT TERM
      home=$1 signal=$2; shift 2
      "$@" & server=$!
      read -r _
      kill -s "$signal" $server; wait $server
      rm -rf "$home"
      """;

  private final Path directory;
  private final boolean root;

  ServerHome(String name) throws IOException {
    directory = Files.createTempDirectory("seawall-" + name);
    root = Files.getAttribute(directory, "unix:uid").equals(0);
    if (root) {
      Files.setAttribute(directory, "unix:uid", 65534);
    }
  }

  /** Looks for a program in these directories, then on the PATH. */
  static Optional<Path> find(String program, Stream<Path> directories) {
    String[] path = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator);
    return Stream.concat(directories, Stream.of(path).map(Path::of))
        .map(directory -> directory.resolve(program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  Path resolve(String name) {
    return directory.resolve(name);
  }

  void run(String... command) throws IOException, InterruptedException {
    if (start(List.of(command)).waitFor() != 0) {
      throw new IOException(command[0] + " failed:\n" + log());
    }
  }

  void serve(String stopSignal, String... command) throws IOException {
    List<String> supervised =
        new ArrayList<>(List.of("sh", "-c", SUPERVISOR, "sh", directory.toString(), stopSignal));
    supervised.addAll(List.of(command));
    Process supervisor = start(supervised);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(supervisor)));
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(resolve("log")), UTF_8);
  }

  private Process start(List<String> command) throws IOException {
    List<String> words = new ArrayList<>(root ? UNPRIVILEGED : List.of());
    words.addAll(command);
    return new ProcessBuilder(words)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(resolve("log").toFile()))
        .start();
  }

  private static void stop(Process supervisor) {
    try {
      supervisor.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    supervisor.onExit().join();
  }
}
