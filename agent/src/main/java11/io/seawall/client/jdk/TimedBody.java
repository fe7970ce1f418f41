package io.seawall.client.jdk;

import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.TimedInputStream;
import io.seawall.jvm.Privileged;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the client and the application's subscriber. The application waits while it has
 * asked for more and is not busy with what it got.
 */
final class TimedBody implements BodySubscriber<Object>, Flow.Subscription {
  final BodySubscriber<Object> application;
  private final HttpAttempt<?> owner;
  private final CompletableFuture<Object> result = new CompletableFuture<>();
  private final AtomicBoolean askedForResult = new AtomicBoolean();
  private final AtomicBoolean subscribed = new AtomicBoolean();
  private final AtomicBoolean over = new AtomicBoolean();
  private volatile Flow.@Nullable Subscription client;

  private long demand;
  private boolean delivering;
  private boolean waiting;

  /** The JDK's streams ask ahead of their reader, so their demand says nothing about waiting. */
  private boolean timedByReads;

  TimedBody(BodySubscriber<Object> application, HttpAttempt<?> owner) {
    this.application = application;
    this.owner = owner;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<Object> getBody() {
    if (askedForResult.compareAndSet(false, true)) {
      application
          .getBody()
          .whenComplete(
              (value, failure) -> {
                if (failure != null) {
                  // A failure of the network has ended the attempt before it gets here.
                  owner.bodyEnded(new IllegalStateException(failure));
                  result.completeExceptionally(failure);
                } else {
                  result.complete(over.get() ? value : withTimedReads(value));
                }
              });
    }
    return result;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    client = subscription;
    subscribeApplication();
    owner.endWaitForResult();
    if (owner.hasTimedOut()) {
      abort(owner.timeoutException());
    }
    if (over.get()) {
      subscription.cancel();
    }
  }

  @Override
  public void onNext(List<ByteBuffer> bytes) {
    owner.received();
    synchronized (this) {
      demand -= demand == Long.MAX_VALUE ? 0 : 1;
      delivering = true;
      updateWaiting();
    }
    if (!over.get() && !owner.hasTimedOut()) {
      application.onNext(bytes);
    }
    synchronized (this) {
      delivering = false;
      updateWaiting();
    }
  }

  @Override
  public void onComplete() {
    if (!owner.bodyEnded(null)) {
      abort(owner.timeoutException());
    } else if (over.compareAndSet(false, true)) {
      application.onComplete();
    }
  }

  @Override
  public void onError(Throwable failure) {
    if (!owner.bodyEnded(failure)) {
      abort(owner.timeoutException());
    } else if (over.compareAndSet(false, true)) {
      application.onError(failure);
    }
  }

  @Override
  public void request(long count) {
    synchronized (this) {
      demand = count > Long.MAX_VALUE - demand ? Long.MAX_VALUE : demand + Math.max(0, count);
      updateWaiting();
    }
    Flow.Subscription subscription = client;
    if (subscription != null) {
      subscription.request(count);
    }
  }

  @Override
  public void cancel() {
    owner.bodyEnded(null);
    cancelClient();
  }

  /** Both steps are needed: the first frees the reader, the second closes the connection. */
  void abort(IOException reason) {
    if (!over.compareAndSet(false, true)) {
      return;
    }
    owner.bodyEnded(reason);
    try {
      // The client may hand out a stream before it subscribes, so a reader can be waiting already.
      subscribeApplication();
      application.onError(reason);
    } finally {
      cancelClient();
      result.completeExceptionally(reason);
    }
  }

  private void subscribeApplication() {
    if (subscribed.compareAndSet(false, true)) {
      application.onSubscribe(this);
    }
  }

  private void cancelClient() {
    Flow.Subscription subscription = client;
    if (subscription != null) {
      subscription.cancel();
    }
  }

  /** Wraps only what the application cannot have a more specific type for. */
  private @Nullable Object withTimedReads(@Nullable Object value) {
    boolean jdkStream =
        value instanceof InputStream && value.getClass().getName().startsWith("jdk.internal.");
    boolean lines = value instanceof Stream && Privileged.loaderOf(value.getClass()) == null;
    if (value == null || !(jdkStream || lines)) {
      return value;
    }
    synchronized (this) {
      timedByReads = true;
      updateWaiting();
    }
    return jdkStream
        ? new TimedInputStream((InputStream) value, owner)
        : TimedLines.of((Stream<?>) value, owner);
  }

  private void updateWaiting() {
    boolean waits = demand > 0 && !delivering && !timedByReads;
    if (waits && !waiting) {
      owner.beginWaitForCallback();
    } else if (!waits && waiting) {
      owner.endWait();
    }
    waiting = waits;
  }
}
