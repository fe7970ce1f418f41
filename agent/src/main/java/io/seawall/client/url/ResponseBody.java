package io.seawall.client.url;

import io.seawall.client.http.Blocking;
import io.seawall.client.http.BodyRead;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A connection's input or error stream, whose reads count as the application's waits. */
final class ResponseBody extends InputStream {
  private static final int READ_AHEAD = 512;
  private static final byte[] NOTHING = {};

  final UrlCall call;
  private InputStream source = new ByteArrayInputStream(NOTHING);
  private volatile boolean reading;

  /** For a reader of single bytes, which would otherwise start and stop the clock for each. */
  private byte[] ahead = NOTHING;

  private int position;
  private int end;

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
    if (position >= end) {
      // A mark would have to know of the bytes that are held here.
      if (source.markSupported()) {
        return timed(source::read);
      }
      ahead = ahead.length == 0 ? new byte[READ_AHEAD] : ahead;
      int count = timed(() -> source.read(ahead, 0, READ_AHEAD));
      if (count <= 0) {
        return count < 0 ? -1 : timed(source::read);
      }
      position = 0;
      end = count;
    }
    return ahead[position++] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int held = Math.min(end - position, length);
    if (held <= 0) {
      return timed(() -> source.read(bytes, offset, length));
    }
    System.arraycopy(ahead, position, bytes, offset, held);
    position += held;
    return held;
  }

  /** It can reach the end of a chunked body, and so release the socket. */
  @Override
  public int available() throws IOException {
    return Math.max(0, end - position) + call.currentAttempt().sockets.use(source::available);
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
    end = 0;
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
