package io.seawall.client.apache;

import io.seawall.client.http.Blocking;
import io.seawall.client.http.Recording;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A request's body that cannot be written twice: recorded on the first attempt, replayed on others.
 */
public final class ApacheUpload {
  /** An entity's own {@code writeTo}. */
  public interface Source {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Recording recording = new Recording();

  ApacheUpload() {}

  void newAttempt() {
    recording.newAttempt();
  }

  boolean canRepeat() {
    return recording.allowsARepeat();
  }

  /** For an interceptor that reads the body itself, which leaves nothing to record. */
  public InputStream open(Blocking<InputStream> content) throws IOException {
    byte[] recorded = recording.replay();
    if (recorded != null) {
      return new ByteArrayInputStream(recorded);
    }
    recording.begin();
    return content.run();
  }

  public void write(Source source, OutputStream out) throws IOException {
    byte[] recorded = recording.replay();
    if (recorded != null) {
      out.write(recorded);
    } else if (recording.begin()) {
      Tap tap = new Tap(out);
      source.writeTo(tap);
      if (!tap.broke) {
        recording.end();
      }
    } else {
      source.writeTo(out);
    }
  }

  private final class Tap extends OutputStream {
    private final OutputStream out;

    /** A source that hides the failure, as a {@code PrintWriter} does, still returns normally. */
    boolean broke;

    Tap(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        broke = true;
        throw e;
      }
      recording.append(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
      try {
        out.flush();
      } catch (IOException e) {
        broke = true;
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
