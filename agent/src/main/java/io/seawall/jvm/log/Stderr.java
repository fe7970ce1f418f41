package io.seawall.jvm.log;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes lines, and may block. It goes around the JVM's own {@code System.err}: a blocked write
 * would hold that stream's lock, and java.util.logging flushes the stream as the JVM exits.
 */
final class Stderr implements Consumer<String> {
  private final PrintStream direct = new PrintStream(new FileOutputStream(FileDescriptor.err));
  private final Charset charset = charset();

  /** Null if it is not known whether the application has put its own in that place. */
  volatile @Nullable PrintStream jvmsOwn;

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void accept(String line) {
    PrintStream current = System.err;
    if (current == jvmsOwn) {
      // One write, so that no other thread's text lands within the line.
      byte[] bytes = (line + System.lineSeparator()).getBytes(charset);
      direct.write(bytes, 0, bytes.length);
    } else {
      current.println(line);
      current.flush();
    }
  }

  /** The one in which the JVM's own stream writes. */
  private static Charset charset() {
    String name = System.getProperty("stderr.encoding", System.getProperty("sun.stderr.encoding"));
    try {
      return name == null ? Charset.defaultCharset() : Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      return Charset.defaultCharset();
    }
  }
}
