package io.seawall.it.support;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Describes a JVM to fork. It runs under the packaged agent once it is given a policy. */
public final class Jvm {
  public static final Path ROOT = Path.of(System.getProperty("seawall.root"));

  /** -Dagent.jar=FILE runs the tests under another jar, such as an earlier release. */
  public static final Path AGENT_JAR =
      ROOT.resolve(System.getProperty("agent.jar", "agent/target/seawall-agent.jar"));

  /** Forks are many and short, so they trade peak speed for a quick start. */
  private static final List<String> LIGHT = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private final List<String> options = new ArrayList<>(LIGHT);
  private final List<String> classPath = new ArrayList<>();
  private final List<String> program = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Jdk jdk = Jdk.current();
  private boolean readsStderr = true;

  private Jvm(String... program) {
    this.program.addAll(List.of(program));
  }

  /** Runs a main class, with only its own classes directory on the class path. */
  public static Jvm of(Class<?> main) {
    return new Jvm(main.getName()).withJarsOf(main);
  }

  /** Runs what the words name, such as {@code -jar app.jar}. */
  public static Jvm of(String... program) {
    return new Jvm(program);
  }

  public Jvm on(Jdk jdk) {
    this.jdk = jdk;
    return this;
  }

  /** Adds the agent, with a policy file that holds this text. */
  public Jvm policy(String yaml) throws IOException {
    Path file = Files.createTempFile(Path.of("target"), "policy", ".yaml").toAbsolutePath();
    return policy(Files.writeString(file, yaml));
  }

  public Jvm policy(Path file) {
    return options("-javaagent:" + AGENT_JAR + "=" + file);
  }

  public Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Makes its stderr a pipe that nobody reads. */
  public Jvm withUnreadStderr() {
    readsStderr = false;
    return this;
  }

  public Jvm args(String... more) {
    program.addAll(List.of(more));
    return this;
  }

  public Jvm env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Adds the jars or directories that these classes came from to the class path. */
  public Jvm withJarsOf(Class<?>... types) {
    for (Class<?> type : types) {
      try {
        classPath.add(
            Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
      } catch (URISyntaxException e) {
        throw new IllegalArgumentException(e);
      }
    }
    return this;
  }

  public Jvm withJars(Path... entries) {
    Stream.of(entries).forEach(entry -> classPath.add(entry.toAbsolutePath().toString()));
    return this;
  }

  /** Adds every jar in this directory to the class path. */
  public Jvm withJarsIn(Path directory) throws IOException {
    try (Stream<Path> jars = Files.list(directory)) {
      return withJars(jars.sorted().toArray(Path[]::new));
    }
  }

  public RunningJvm start() throws IOException {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java").toString()));
    command.addAll(options);
    if (!classPath.isEmpty()) {
      command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    }
    command.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(Jvm::steersTheJvm);
    builder.environment().putAll(environment);
    return new RunningJvm(builder, readsStderr);
  }

  public RunningJvm.Exit run() throws IOException, InterruptedException {
    try (RunningJvm jvm = start()) {
      return jvm.awaitExit();
    }
  }

  private static boolean steersTheJvm(String variable) {
    return variable.startsWith("SEAWALL_") || variable.equals("JAVA_TOOL_OPTIONS");
  }
}
