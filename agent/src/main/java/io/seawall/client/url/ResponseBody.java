package io.seawall.client.url;

import io.seawall.client.http.Blocking;
import io.seawall.client.http.BodyRead;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A connection's input or error stream, whose reads count as the application's waits. */
final class ResponseBody extends InputStream {
  final UrlCall call;
  private InputStream source = new ByteArrayInputStream(new byte[0]);
  private volatile boolean reading;

  ResponseBody(UrlCall call) {
    this.call = call;
  }

  void readFrom(InputStream response) {
    source = response;
  }

  /** {@code close} in the form of an action with a result. */
  static InputStream close(InputStream stream) throws IOException {
    stream.close();
    return stream;
  }

  @Override
  public int read() throws IOException {
    return timed(source::read);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return timed(() -> source.read(bytes, offset, length));
  }

  /** It can reach the end of a chunked body, and so release the socket. */
  @Override
  public int available() throws IOException {
    return call.currentAttempt().sockets.use(source::available);
  }

  @Override
  public boolean markSupported() {
    return source.markSupported();
  }

  @Override
  public void mark(int limit) {
    source.mark(limit);
  }

  @Override
  public void reset() throws IOException {
    source.reset();
  }

  @Override
  public void close() throws IOException {
    UrlAttempt owner = call.currentAttempt();
    // The JDK's close would wait for another thread's read, which nothing would then end.
    if (reading) {
      call.cancel();
      owner.bodyEnded(call.cancellation());
    }
    try {
      Blocking.close(owner, () -> owner.sockets.use(() -> close(source)));
    } finally {
      // A thread of the JDK's may yet drain the body, and then cache the socket.
      owner.sockets.keepOnly(null);
    }
  }

  private int timed(Blocking<Integer> read) throws IOException {
    UrlAttempt owner = call.currentAttempt();
    reading = true;
    try {
      return (int) BodyRead.timed(owner, () -> owner.sockets.use(read));
    } finally {
      reading = false;
    }
  }
}
