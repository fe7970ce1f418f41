package io.seawall.client.apacheasync.v4;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The future that the application gets. It ends the application's producer, consumer and callback
 * once, in the order in which the client does.
 */
final class Application extends BasicFuture<Object> {
  final HttpAsyncResponseConsumer<?> consumer;
  private final HttpAsyncRequestProducer producer;
  private final Call4 call;
  private final AtomicBoolean ended = new AtomicBoolean();

  Application(
      Call4 call,
      HttpAsyncRequestProducer producer,
      HttpAsyncResponseConsumer<?> consumer,
      @Nullable FutureCallback<Object> callback) {
    super(callback);
    this.call = call;
    this.producer = producer;
    this.consumer = consumer;
  }

  /** The consumer has had the whole response. */
  void complete() {
    end(
        () -> {
          Object result = consumer.getResult();
          Exception failure = consumer.getException();
          if (failure == null) {
            completed(result);
          } else {
            failed(failure);
          }
        });
  }

  /** The consumer has said that it is done before the response was. */
  void abandon() {
    end(() -> super.cancel(true));
  }

  void fail(Exception failure) {
    end(
        () -> {
          try {
            producer.failed(failure);
            consumer.failed(failure);
          } finally {
            failed(failure);
          }
        });
  }

  @Override
  public boolean cancel(boolean interrupt) {
    end(
        () -> {
          call.cancel();
          consumer.cancel();
          Object result = consumer.getResult();
          Exception failure = consumer.getException();
          if (failure != null) {
            failed(failure);
          } else if (result != null) {
            completed(result);
          } else {
            super.cancel(interrupt);
          }
        });
    return super.cancel(interrupt);
  }

  private void end(Runnable ending) {
    if (ended.compareAndSet(false, true)) {
      try {
        ending.run();
      } finally {
        close(producer);
        close(consumer);
      }
    }
  }

  private static void close(Closeable part) {
    try {
      part.close();
    } catch (IOException e) {
      // The client ignores it too.
    }
  }
}
