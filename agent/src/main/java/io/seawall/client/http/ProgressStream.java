package io.seawall.client.http;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Tells an attempt as its request's body goes out, so that a long upload is not taken for silence.
 */
public final class ProgressStream extends OutputStream {
  public static final int STEP = 16 * 1024;

  private final OutputStream network;
  private final HttpAttempt<?> owner;

  public ProgressStream(OutputStream network, HttpAttempt<?> owner) {
    this.network = network;
    this.owner = owner;
  }

  @Override
  public void write(int value) throws IOException {
    network.write(value);
    owner.progress();
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int done = 0;
    do {
      int part = Math.min(STEP, length - done);
      network.write(bytes, offset + done, part);
      owner.progress();
      done += part;
    } while (done < length);
  }

  @Override
  public void flush() throws IOException {
    network.flush();
  }

  @Override
  public void close() throws IOException {
    network.close();
  }
}
