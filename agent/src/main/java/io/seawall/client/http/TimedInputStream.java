package io.seawall.client.http;

import java.io.IOException;
import java.io.InputStream;

/** A response body whose reads count as the application's waits. */
public final class TimedInputStream extends InputStream {
  private final InputStream body;
  private final HttpAttempt<?> owner;

  public TimedInputStream(InputStream body, HttpAttempt<?> owner) {
    this.body = body;
    this.owner = owner;
  }

  @Override
  public int read() throws IOException {
    return (int) BodyRead.timed(owner, body::read);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return (int) BodyRead.timed(owner, () -> body.read(bytes, offset, length));
  }

  @Override
  public int available() throws IOException {
    return body.available();
  }

  @Override
  public void close() throws IOException {
    owner.bodyEnded(null);
    body.close();
  }
}
