package io.seawall.client.url;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.ProgressStream;
import io.seawall.client.http.Recording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A body in streaming mode, whose writes count as the application's waits and are recorded for a
 * retry. In the default mode the JDK keeps the body in memory, and this is not used.
 */
final class RequestBody extends OutputStream {
  private final UrlCall call;
  private final @Nullable Recording recording;
  private @Nullable OutputStream network;

  /** The attempt that {@link #network} belongs to. */
  private @Nullable UrlAttempt owner;

  private boolean closed;

  /** After a failed write, the recording is not the body that the application meant. */
  private boolean failed;

  /** What a body of a fixed length still lacks, or -1 for a chunked one. */
  private long missing;

  private volatile boolean misused;
  private volatile boolean writing;

  RequestBody(UrlCall call, boolean mayBeRepeated) {
    this.call = call;
    recording = mayBeRepeated ? new Recording() : null;
  }

  /** Stands in for {@code getOutputStream}. */
  OutputStream open(UrlAttempt current) throws IOException {
    OutputStream stream = call.connection.getOutputStream();
    if (stream instanceof ByteArrayOutputStream) {
      return stream;
    }
    network = current.watchesProgress() ? new ProgressStream(stream, current) : stream;
    if (owner == null) {
      missing = call.internals.fixedLength(call.connection);
      if (recording != null) {
        recording.begin();
      }
    }
    owner = current;
    return this;
  }

  /** Ends the body, as {@code getInputStream} would. On a later attempt, first sends it again. */
  void finish(UrlAttempt current) throws IOException {
    if (owner != null && !current.equals(owner)) {
      open(current);
      requireNonNull(network).write(requireNonNull(requireNonNull(recording).whole()));
    }
    if (network != null) {
      end(network);
    }
  }

  /**
   * Whether the application wrote more or less than it declared, which no server is to blame for.
   */
  boolean wasMisused() {
    return misused;
  }

  boolean isBeingWritten() {
    return writing;
  }

  boolean canRepeat() {
    return recording == null || recording.allowsARepeat();
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    misused |= !failed && (closed || (missing >= 0 && length > missing));
    missing -= missing >= length ? length : 0;
    timed(
        out -> {
          out.write(bytes, offset, length);
          if (recording != null) {
            recording.append(bytes, offset, length);
          }
        });
  }

  @Override
  public void flush() throws IOException {
    timed(OutputStream::flush);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      timed(this::end);
    }
  }

  private void end(OutputStream out) throws IOException {
    boolean first = !closed;
    closed = true;
    misused |= !failed && missing > 0;
    out.close();
    if (first && recording != null && !failed) {
      recording.end();
    }
  }

  private void timed(Write write) throws IOException {
    OutputStream out = requireNonNull(network);
    if (call.isOver()) {
      write.to(out);
      return;
    }
    writing = true;
    try {
      requireNonNull(owner)
          .write(
              () -> {
                write.to(out);
                return out;
              });
    } catch (IOException | RuntimeException e) {
      failed = true;
      throw e;
    } finally {
      writing = false;
    }
  }

  private interface Write {
    void to(OutputStream out) throws IOException;
  }
}
