package io.seawall.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A forked JVM that a test talks to in lines. Closing it ends the process. */
public final class RunningJvm implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 120;

  /** How a JVM ended, with the lines of stdout that the test had not yet read. */
  public record Exit(int status, List<String> stdout, String stderr) {}

  private final Process process;
  private final Path stderr = Files.createTempFile(Path.of("target"), "stderr", ".txt");
  private final BlockingQueue<String> stdout = new LinkedBlockingQueue<>();
  private final Thread reader;

  RunningJvm(ProcessBuilder builder, boolean readsStderr) throws IOException {
    process = (readsStderr ? builder.redirectError(stderr.toFile()) : builder).start();
    reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(stdout::add));
    reader.setDaemon(true);
    reader.start();
  }

  public long pid() {
    return process.pid();
  }

  public synchronized void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  public String readLine() throws IOException, InterruptedException {
    return readLine(PATIENCE_SECONDS);
  }

  /** For a JVM that may have nothing to say for long. It fails only when the JVM ends. */
  public String readLineWhenever() throws IOException, InterruptedException {
    return readLine(Integer.MAX_VALUE);
  }

  private String readLine(int patienceSeconds) throws IOException, InterruptedException {
    for (int second = 0; second < patienceSeconds; second++) {
      boolean more = reader.isAlive();
      String line = stdout.poll(1, SECONDS);
      if (line != null) {
        return line;
      }
      if (!more) {
        break;
      }
    }
    throw new AssertionError("The JVM printed no further line. Its stderr:\n" + stderr());
  }

  public String stderr() throws IOException {
    return new String(Files.readAllBytes(stderr), UTF_8);
  }

  /** Waits until a server logs that it has started, and ends the JVM if it never does. */
  public MatchResult awaitOnStderr(Pattern pattern) throws IOException {
    Eventually.within(
        PATIENCE_SECONDS * 1000L, () -> pattern.matcher(stderr()).find() || !process.isAlive());
    Matcher matcher = pattern.matcher(stderr());
    if (!matcher.find()) {
      close();
      throw new AssertionError("The JVM never printed " + pattern + ", but:\n" + stderr());
    }
    return matcher;
  }

  /** Closes the JVM's stdin and waits for it to end. */
  public Exit awaitExit() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (!process.waitFor(PATIENCE_SECONDS, SECONDS)) {
      throw new AssertionError("The JVM did not end. It printed " + stdout + " and:\n" + stderr());
    }
    reader.join();
    return new Exit(process.exitValue(), new ArrayList<>(stdout), stderr());
  }

  @Override
  public void close() {
    // Through the handle, which leaves the streams open for the reader to finish.
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }
}
