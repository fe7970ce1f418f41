package io.seawall.it.support.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * An application in its own JVM that many tests drive at once. It takes a command on each line of
 * stdin and prints an outcome on each line of stdout, and it ends when its stdin does.
 */
public abstract class ForkedApplication implements AutoCloseable {
  private final RunningJvm jvm;
  private final Thread reader = new Thread(this::readLines, "outcomes");

  /** Starts it under this policy, or without the agent if that is null. */
  protected ForkedApplication(Jvm described, String policy) throws IOException {
    jvm = (policy == null ? described : described.policy(policy)).start();
    reader.setDaemon(true);
  }

  /** Hands a line of stdout to the test that waits for it. */
  protected abstract void deliver(String line);

  /** No further line will come. */
  protected abstract void ended(Throwable cause);

  /** The first command starts the reader, which must not see a subclass that is half built. */
  protected final synchronized void sendLine(String command) {
    if (reader.getState() == Thread.State.NEW) {
      reader.start();
    }
    try {
      jvm.send(command);
    } catch (IOException e) {
      throw new UncheckedIOException(stderr(), e);
    }
  }

  public final String stderr() {
    try {
      return jvm.stderr();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its stderr once that holds all these texts. The agent writes a line just after the event. */
  public final String stderrWith(String... texts) {
    Eventually.within(10_000, () -> Stream.of(texts).allMatch(stderr()::contains));
    assertThat(stderr()).contains(texts);
    return stderr();
  }

  /** For what must not be there: the agent holds back a line about a call for a moment. */
  public final String settledStderr() {
    LockSupport.parkNanos(200_000_000);
    return stderr();
  }

  /** Asserts what must hold after any test. */
  public void assertHealthy() {
    assertThat(stderr()).as("a fault inside the agent").doesNotContain("internal fault");
  }

  /** Stops all its threads, as a long collection would. */
  public final void pauseFor(int seconds) throws IOException, InterruptedException {
    String script = "kill -STOP %1$d; sleep %2$d; kill -CONT %1$d".formatted(jvm.pid(), seconds);
    new ProcessBuilder("sh", "-c", script).start().waitFor();
  }

  /** Where the application's thread of this name is now. */
  protected final String stackOf(String thread) throws IOException {
    String jcmd = Jdk.current().tool("jcmd").toString();
    Process dump = new ProcessBuilder(jcmd, String.valueOf(jvm.pid()), "Thread.print").start();
    return Stream.of(new String(dump.getInputStream().readAllBytes(), UTF_8).split("\n\n", -1))
        .filter(stack -> stack.contains('"' + thread + '"'))
        .collect(joining());
  }

  private void readLines() {
    try {
      while (true) {
        deliver(jvm.readLineWhenever());
      }
    } catch (IOException | InterruptedException | AssertionError | RuntimeException cause) {
      ended(cause);
    }
  }

  @Override
  public final void close() {
    reader.interrupt();
    jvm.close();
  }
}
