package io.seawall.it.http.app;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.reactivestreams.Subscription;
import reactor.core.Exceptions;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Signal;
import reactor.netty.Connection;

/** A response's body as a stream, which asks for a part only when it is read. */
final class ReactorBody extends InputStream {
  private final Connection connection;
  private final Executor loop;
  private final BlockingQueue<Signal<byte[]>> signals = new LinkedBlockingQueue<>();
  private BaseSubscriber<byte[]> subscriber;
  private ByteArrayInputStream part = new ByteArrayInputStream(new byte[0]);
  private boolean ended;

  ReactorBody(Connection connection) {
    this.connection = connection;
    loop = connection.channel().eventLoop();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (part.available() == 0 && !ended) {
      Signal<byte[]> next = next();
      ended = !next.isOnNext();
      if (next.getThrowable() instanceof IOException) {
        throw (IOException) next.getThrowable();
      } else if (next.isOnError()) {
        throw Exceptions.propagate(next.getThrowable());
      } else if (next.isOnNext()) {
        part = new ByteArrayInputStream(next.get());
      }
    }
    return part.read(buffer, offset, length);
  }

  @Override
  public void close() {
    if (subscriber != null) {
      subscriber.cancel();
    } else {
      // In 1.0, to dispose of a response that has arrived whole would close a pooled connection.
      connection.inbound().receive().subscribe(bytes -> {}, failure -> {});
    }
  }

  private Signal<byte[]> next() throws InterruptedIOException {
    if (subscriber == null) {
      subscriber = new Parts();
      connection.inbound().receive().asByteArray().subscribe(subscriber);
    } else {
      subscriber.request(1);
    }
    try {
      return signals.take();
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private final class Parts extends BaseSubscriber<byte[]> {
    @Override
    protected void hookOnSubscribe(Subscription subscription) {
      request(1);
    }

    @Override
    protected void hookOnNext(byte[] bytes) {
      signals.add(Signal.next(bytes));
    }

    @Override
    protected void hookOnComplete() {
      // After the connection is back in its pool, so that the next call finds it.
      loop.execute(() -> signals.add(Signal.complete()));
    }

    @Override
    protected void hookOnError(Throwable failure) {
      signals.add(Signal.error(failure));
    }
  }
}
