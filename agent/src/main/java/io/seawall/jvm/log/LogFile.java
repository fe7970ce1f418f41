package io.seawall.jvm.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Appends lines to a file. It opens the file for each, so it follows every kind of rotation; the
 * log's rate is capped, which makes that cheap.
 */
final class LogFile {
  final String path;
  private final File file;

  /** For a path that names one of the JVM's streams, which a container makes a pipe. */
  private final @Nullable OutputStream stream;

  /** The file's length after a write that a full disk cut short, or -1. */
  private long tornAt = -1;

  LogFile(String path) {
    this.path = path;
    file = new File(path).getAbsoluteFile();
    stream =
        path.equals("/dev/stdout")
            ? new FileOutputStream(FileDescriptor.out)
            : path.equals("/dev/stderr") ? new FileOutputStream(FileDescriptor.err) : null;
  }

  /** The exception's message says what is wrong. */
  void append(String line) throws IOException {
    String end = System.lineSeparator();
    if (stream != null) {
      stream.write((line + end).getBytes(UTF_8));
      return;
    }
    // Opening a FIFO would wait for a reader, for ever.
    if (file.exists() && !file.isFile() && !path.equals("/dev/null")) {
      throw new IOException("it is not a regular file");
    }
    File directory = file.getParentFile();
    if (directory != null && !directory.isDirectory()) {
      throw new IOException("its directory does not exist");
    }
    long length = file.length();
    try (OutputStream out = new FileOutputStream(file, true)) {
      out.write(((length == tornAt ? end : "") + line + end).getBytes(UTF_8));
      tornAt = -1;
    } catch (IOException failed) {
      tornAt = file.length() > length ? file.length() : tornAt;
      throw failed;
    }
  }
}
