package io.seawall.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One end of the messages between a command and a running JVM, for one thread's use. They are files
 * in a directory that only their user can enter. Each end holds a lock, which the system frees
 * however its process ends, so the other sees at once that it has gone.
 */
public final class Exchange implements Closeable {
  /** The file that both ends lock. Its path is the agent's argument. */
  public static final String LOCKS = "locks";

  /** Version 0.1.0 takes this for a policy file's name, and overwrites it with its complaint. */
  private static final byte[] GREETING = "a question for Seawall\n".getBytes(UTF_8);

  /** Past the text, since on Windows a lock keeps readers out. */
  private static final long FIRST_LOCK = 1 << 20;

  private static final int COMMAND = 0;
  private static final int JVM = 1;
  private static final int POLL_MILLIS = 20;
  private static final String ANSWER = "answer";
  private static final String REFUSAL = "refusal";

  private final Path directory;
  private final FileChannel locks;
  private final int self;
  private final int other;
  private long sent;
  private long received;

  private Exchange(Path directory, int self, int other) throws IOException {
    this.directory = directory;
    this.self = self;
    this.other = other;
    locks = FileChannel.open(directory.resolve(LOCKS), READ, WRITE);
    try {
      locks.lock(FIRST_LOCK + self, 1, false);
    } catch (IOException e) {
      locks.close();
      throw e;
    }
  }

  /** The command's end, in an empty directory. */
  public static Exchange begin(Path directory) throws IOException {
    Files.write(directory.resolve(LOCKS), GREETING);
    return new Exchange(directory, COMMAND, JVM);
  }

  /** The JVM's end. */
  public static Exchange join(Path locks) throws IOException {
    if (!locks.endsWith(LOCKS) || !Arrays.equals(Files.readAllBytes(locks), GREETING)) {
      throw new IOException("use the commands of this version's jar to reach this JVM");
    }
    return new Exchange(locks.resolveSibling(""), JVM, COMMAND);
  }

  public boolean wasAnsweredByFirstRelease() throws IOException {
    return locks.size() != GREETING.length;
  }

  /** Whether the other end has taken the first message. */
  public boolean wasHeard() {
    return !Files.exists(directory.resolve(self + "-0"));
  }

  /** Never waits. The parts may hold any text. */
  public void send(List<String> parts) throws IOException {
    write(ANSWER, parts);
  }

  /** The other end's {@link #receive} throws an IOException with this message. */
  public void refuse(String reason) throws IOException {
    write(REFUSAL, Arrays.asList(reason));
  }

  private void write(String kind, List<String> parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    List<String> all = new ArrayList<>(parts);
    all.add(0, kind);
    for (String part : all) {
      byte[] text = part.getBytes(UTF_8);
      out.writeInt(text.length);
      out.write(text);
    }
    Path draft = Files.write(directory.resolve("draft-" + self), bytes.toByteArray());
    Files.move(draft, directory.resolve(self + "-" + sent++), ATOMIC_MOVE);
  }

  /** The next message, or null once the other end has gone or the time is up. */
  public @Nullable List<String> receive(long millis) throws IOException {
    Path next = directory.resolve(other + "-" + received);
    long start = System.nanoTime();
    while (!Files.exists(next) && !otherHasGone()) {
      if ((System.nanoTime() - start) / 1_000_000 >= millis) {
        return null;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        throw new InterruptedIOException("interrupted");
      }
    }
    return Files.exists(next) ? take(next) : null;
  }

  private List<String> take(Path message) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(message));
    Files.delete(message);
    received++;
    List<String> parts = new ArrayList<>();
    while (bytes.hasRemaining()) {
      byte[] text = new byte[bytes.getInt()];
      bytes.get(text);
      parts.add(new String(text, UTF_8));
    }
    if (parts.remove(0).equals(REFUSAL)) {
      throw new IOException(parts.get(0));
    }
    return parts;
  }

  public boolean otherHasGone() throws IOException {
    try (FileLock free = locks.tryLock(FIRST_LOCK + other, 1, false)) {
      return free != null;
    }
  }

  /** The last to leave removes the directory. */
  @Override
  public void close() throws IOException {
    // Leaving before looking, so that two who leave together do not each count on the other.
    locks.close();
    try (FileChannel again = FileChannel.open(directory.resolve(LOCKS), READ, WRITE);
        FileLock free = again.tryLock(FIRST_LOCK + other, 1, false)) {
      if (free == null) {
        return;
      }
    } catch (NoSuchFileException removedByTheOther) {
      return;
    }
    File[] files = directory.toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      Files.deleteIfExists(file.toPath());
    }
    Files.deleteIfExists(directory);
  }
}
