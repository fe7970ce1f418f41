package io.seawall.client.apache;

import io.seawall.client.http.Blocking;
import io.seawall.client.http.BodyRead;
import io.seawall.client.http.Recording;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A response's body, whose reads count as the application's waits. */
public final class Download {
  private static final int BUFFER_BYTES = 8192;

  private final ApacheAttempt<?> owner;
  private final Blocking<InputStream> content;
  private final long length;
  private @Nullable InputStream opened;
  private volatile boolean reading;
  private boolean hasRead;

  /**
   * @param length -1 if it is unknown
   */
  public Download(ApacheAttempt<?> owner, Blocking<InputStream> content, long length) {
    this.owner = owner;
    this.content = content;
    this.length = length;
  }

  /** The client's own stream. Opening it can read, if the body is compressed. */
  public InputStream open() throws IOException {
    if (opened == null) {
      opened = Blocking.timed(owner, content);
    }
    return opened;
  }

  public InputStream timed(InputStream source) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return timedRead(source::read);
      }

      @Override
      public int read(byte[] bytes, int offset, int count) throws IOException {
        return timedRead(() -> source.read(bytes, offset, count));
      }

      @Override
      public int available() throws IOException {
        // A compressed body reads its header first.
        return hasRead ? source.available() : Blocking.timed(owner, source::available);
      }

      @Override
      public void close() throws IOException {
        closeWith(source);
      }
    };
  }

  /** Copies here, since the time that the application's stream takes is no wait for the server. */
  public void writeTo(@Nullable OutputStream out) throws IOException {
    InputStream source = open();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = timed(source)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        if (out != null) {
          copy(buffer, count, out);
        }
      }
    }
  }

  /** Like the client, drops the connection rather than read on for a stream that has failed. */
  private void copy(byte[] buffer, int count, OutputStream out) throws IOException {
    try {
      out.write(buffer, 0, count);
    } catch (IOException | RuntimeException e) {
      dropped();
      owner.cancel();
      throw e;
    }
  }

  public void closeWith(Closeable closer) throws IOException {
    Blocking.close(owner, closer);
  }

  /** The application gives up the connection. If that breaks a read, the read is the outcome. */
  public void dropped() {
    if (!reading) {
      owner.bodyEnded(null);
    }
  }

  /** Takes a body that has arrived whole into memory, so that a pause keeps no connection. */
  void freeConnection() {
    if (length < 0 || length > Recording.MOST_BYTES) {
      return;
    }
    try {
      InputStream source = open();
      if (source.available() >= length) {
        byte[] whole = new byte[(int) length];
        new DataInputStream(source).readFully(whole);
        opened = new ByteArrayInputStream(whole);
        source.close();
      }
    } catch (IOException e) {
      owner.bodyEnded(e);
    }
  }

  private int timedRead(BodyRead source) throws IOException {
    reading = true;
    hasRead = true;
    try {
      return (int) BodyRead.timed(owner, source);
    } finally {
      reading = false;
    }
  }
}
