package io.seawall.client.jdk;

import io.seawall.client.http.Recording;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * The body of a response that a retry may replace. A short one is read at once, which frees its
 * connection. If the retry is rejected, it goes to the application's subscriber after all.
 */
final class HeldBody implements BodySubscriber<Object>, Flow.Subscription {
  final ResponseInfo info;

  private final Queue<List<ByteBuffer>> buffered = new ArrayDeque<>();
  private Flow.@Nullable Subscription client;
  private Flow.@Nullable Subscriber<List<ByteBuffer>> reader;
  private @Nullable Throwable failure;
  private long bytesSeen;
  private long demand;
  private boolean requested;
  private boolean ended;
  private boolean closed;
  private boolean draining;

  HeldBody(ResponseInfo info) {
    this.info = info;
  }

  /** Complete from the start, so that the call returns at the headers. */
  @Override
  public CompletionStage<Object> getBody() {
    return CompletableFuture.completedFuture(this);
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    boolean unwanted;
    synchronized (this) {
      client = subscription;
      unwanted = closed;
    }
    if (unwanted) {
      subscription.cancel();
    }
    drain();
  }

  @Override
  public void onNext(List<ByteBuffer> bytes) {
    synchronized (this) {
      requested = false;
      buffered.add(bytes);
      bytesSeen += bytes.stream().mapToLong(ByteBuffer::remaining).sum();
    }
    drain();
  }

  @Override
  public void onError(Throwable thrown) {
    synchronized (this) {
      failure = thrown;
    }
    onComplete();
  }

  @Override
  public void onComplete() {
    synchronized (this) {
      ended = true;
    }
    drain();
  }

  void releaseTo(Flow.Subscriber<List<ByteBuffer>> subscriber) {
    subscriber.onSubscribe(this);
    synchronized (this) {
      reader = subscriber;
    }
    drain();
  }

  @Override
  public void request(long count) {
    synchronized (this) {
      demand = count > Long.MAX_VALUE - demand ? Long.MAX_VALUE : demand + count;
    }
    drain();
  }

  @Override
  public void cancel() {
    Flow.Subscription open;
    synchronized (this) {
      closed = true;
      open = ended ? null : client;
    }
    if (open != null) {
      open.cancel();
    }
  }

  /** Sends the signals that are due, one at a time and outside the lock. */
  private void drain() {
    synchronized (this) {
      if (draining) {
        return;
      }
      draining = true;
    }
    for (Runnable signal = nextSignal(); signal != null; signal = nextSignal()) {
      signal.run();
    }
  }

  private synchronized @Nullable Runnable nextSignal() {
    Flow.Subscriber<List<ByteBuffer>> to = closed ? null : reader;
    if (to != null && demand > 0 && !buffered.isEmpty()) {
      demand--;
      List<ByteBuffer> bytes = buffered.remove();
      return () -> to.onNext(bytes);
    }
    if (to != null && ended && buffered.isEmpty()) {
      closed = true;
      Throwable thrown = failure;
      return thrown == null ? to::onComplete : () -> to.onError(thrown);
    }
    Flow.Subscription from = closed || ended || requested ? null : client;
    if (from != null && (bytesSeen < Recording.MOST_BYTES || (demand > 0 && buffered.isEmpty()))) {
      requested = true;
      return () -> from.request(1);
    }
    draining = false;
    return null;
  }
}
