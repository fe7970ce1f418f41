package io.seawall.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.command.stuck.Snapshot;
import io.seawall.command.stuck.Stack;
import io.seawall.jvm.Exchange;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import net.bytebuddy.agent.ByteBuddyAgent.AttachmentProvider;

/** A running JVM, reached through the attach mechanism. */
final class TargetJvm implements Closeable {
  /** Attaching the agent to a large, busy application takes tens of seconds. */
  private static final int PATIENCE_SECONDS = 120;

  private static final String COPY = "seawall-release-";

  private final long pid;
  private final Class<?> type;
  private final Object machine;

  private Path jar =
      Paths.get(System.getProperty("java.class.path").split(File.pathSeparator, -1)[0])
          .toAbsolutePath();

  private TargetJvm(long pid, Class<?> type, Object machine) {
    this.pid = pid;
    this.type = type;
    this.machine = machine;
  }

  /** Loads nothing into it. */
  static TargetJvm attach(long pid) throws IOException {
    TargetProcess.requireAttachable(pid);
    AttachmentProvider.Accessor tools = AttachmentProvider.DEFAULT.attempt();
    if (!tools.isAvailable()) {
      throw new IOException(
          "this java is a JRE, which cannot attach; run the command with a JDK's java");
    }
    Class<?> type = tools.getVirtualMachineType();
    try {
      return new TargetJvm(
          pid,
          type,
          patiently(() -> type.getMethod("attach", String.class).invoke(null, "" + pid)));
    } catch (IOException e) {
      throw new IOException("JVM " + pid + " does not allow attaching: " + e.getMessage(), e);
    }
  }

  /** The output of one of jcmd's commands. Loads nothing. */
  private String diagnose(String command) throws IOException {
    return patiently(
        () -> {
          Object output =
              Class.forName("sun.tools.attach.HotSpotVirtualMachine", false, type.getClassLoader())
                  .getMethod("executeJCmd", String.class)
                  .invoke(machine, command);
          try (InputStream in = (InputStream) output) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int count; (count = in.read(buffer)) > 0; ) {
              text.write(buffer, 0, count);
            }
            return new String(text.toByteArray(), UTF_8);
          }
        });
  }

  /** Loads nothing. */
  Snapshot snapshot() throws IOException {
    try {
      return new Snapshot(process(), this::stacks);
    } catch (IOException e) {
      throw new IOException(
          "JVM " + pid + " has ended or gives no thread dump: " + e.getMessage(), e);
    }
  }

  private List<Stack> stacks() throws IOException {
    List<Stack> stacks = Stack.ofPlatformThreads(diagnose("Thread.print"));
    if (stacks.isEmpty()) {
      throw new IOException("only HotSpot's can be read");
    }
    if (stacks.stream().noneMatch(Stack::servesVirtualThreads)) {
      return stacks;
    }
    Path directory = newDirectory();
    Path file = directory.resolve("threads");
    try {
      diagnose("Thread.dump_to_file -format=plain \"" + asItSees(file) + "\"");
      // A security manager may forbid the file.
      if (Files.exists(file)) {
        try (BufferedReader dump =
            new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
          stacks.addAll(Stack.ofVirtualThreads(dump));
        }
      }
      return stacks;
    } finally {
      Files.deleteIfExists(file);
      Files.delete(directory);
    }
  }

  /** Whether the agent is installed, found without loading anything. */
  boolean runsAgent() throws IOException {
    return snapshot().hasAgent;
  }

  /**
   * Has the JVM load a copy in its /tmp. A loaded jar stays on the class path for good, and Java 8
   * crashes if it is overwritten, which nobody expects of a command's jar. Linux only.
   */
  void useCopyOfJar() throws IOException {
    Path tmp = root().resolve("tmp");
    if (!Files.isWritable(tmp)) {
      return;
    }
    for (File descriptor : requireNonNull(process().resolve("fd").toFile().listFiles())) {
      try {
        String open = Files.readSymbolicLink(descriptor.toPath()).toString();
        if (open.matches("/tmp/" + COPY + "\\d+\\.jar")) {
          jar = root().resolve(open.substring(1));
          return;
        }
      } catch (NoSuchFileException closedMeanwhile) {
        // The copy is never closed.
      }
    }
    jar = Files.write(Files.createTempFile(tmp, COPY, ".jar"), Files.readAllBytes(jar));
  }

  /** Loads the agent's jar, and returns its one answer. A refusal is an IOException. */
  List<String> ask(String... question) throws IOException {
    try (Exchange exchange = open(question)) {
      return answer(exchange);
    }
  }

  /** The next answer, which must come. */
  List<String> answer(Exchange exchange) throws IOException {
    List<String> answer = exchange.receive(SECONDS.toMillis(PATIENCE_SECONDS));
    if (answer == null) {
      throw new IOException(
          "JVM " + pid + " gave no answer; it has ended, or its stderr has the cause");
    }
    return answer;
  }

  /**
   * Loads the agent's jar and puts the question. The JVM serves it until the exchange is closed.
   */
  Exchange open(String... question) throws IOException {
    Path directory = newDirectory();
    Exchange exchange = Exchange.begin(directory);
    try {
      exchange.send(Arrays.asList(question));
      load(exchange, asItSees(directory.resolve(Exchange.LOCKS)));
      return exchange;
    } catch (IOException e) {
      exchange.close();
      throw e;
    }
  }

  private void load(Exchange exchange, String argument) throws IOException {
    IOException failure = null;
    try {
      patiently(
          () ->
              type.getMethod("loadAgent", String.class, String.class)
                  .invoke(machine, asItSees(jar), argument));
    } catch (IOException e) {
      failure = e;
    }
    if (exchange.wasAnsweredByFirstRelease()) {
      throw new IOException(
          "that JVM has loaded Seawall 0.1.0, which cannot answer; restart it with this jar");
    }
    // The answer alone counts, since Java 8 and newer JDKs take each other's success for a failure.
    if (failure != null && !exchange.wasHeard()) {
      throw new IOException(
          "JVM "
              + pid
              + " did not load "
              + asItSees(jar)
              + ": "
              + failure.getMessage()
              + "; it must see that file, allow dynamic agents and have some heap left",
          failure);
    }
  }

  /** Private to this user, and in the JVM's own /tmp, which systemd may have made another. */
  private Path newDirectory() throws IOException {
    Path itsOwn = root().resolve("tmp");
    return Files.isWritable(itsOwn)
        ? Files.createTempDirectory(itsOwn, "seawall-")
        : Files.createTempDirectory("seawall-").toAbsolutePath();
  }

  private String asItSees(Path file) {
    return file.startsWith(root()) ? "/" + root().relativize(file) : file.toString();
  }

  private Path root() {
    return process().resolve("root");
  }

  /** Its directory in /proc, which only Linux has. */
  Path process() {
    return Paths.get("/proc", "" + pid);
  }

  /** The JDK would wait for ever for a JVM that is stopped, or cannot reach a safepoint. */
  private static <T> T patiently(Callable<T> request) throws IOException {
    FutureTask<T> task = new FutureTask<>(request);
    Thread thread = new Thread(task, "attach");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException(String.valueOf(cause.getMessage()).trim(), e);
    } catch (TimeoutException | InterruptedException e) {
      throw new IOException("the JVM did not answer in " + PATIENCE_SECONDS + " s", e);
    }
  }

  @Override
  public void close() throws IOException {
    patiently(() -> type.getMethod("detach").invoke(machine));
  }
}
