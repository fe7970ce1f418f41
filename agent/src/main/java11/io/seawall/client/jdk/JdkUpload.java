package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Recording;
import io.seawall.guard.Guard;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A request's body over all attempts: whether it was read, how it progresses, and its recording.
 */
final class JdkUpload {
  /** Nothing public tells whether a publisher can be read twice. */
  private static final Set<String> IN_MEMORY =
      Set.of(
          "jdk.internal.net.http.RequestPublishers$StringPublisher",
          "jdk.internal.net.http.RequestPublishers$ByteArrayPublisher");

  private static final String FILE = "jdk.internal.net.http.RequestPublishers$FilePublisher";

  private final @Nullable BodyPublisher original;
  private final long length;
  private final boolean watched;
  private final @Nullable Recording recording;

  /** The publisher that the latest attempt sends. */
  private volatile @Nullable Watched latest;

  JdkUpload(@Nullable BodyPublisher original, Guard guard) {
    this.original = original;
    length = original == null ? 0 : original.contentLength();
    boolean retries = guard.mayRetry();
    String type = original == null ? "" : original.getClass().getName();
    boolean inMemory = IN_MEMORY.contains(type);
    watched = length != 0 && (!inMemory || retries || guard.policy.watchesProgress());
    recording = watched && retries && !inMemory && !type.equals(FILE) ? new Recording() : null;
  }

  void newAttempt() {
    latest = null;
    if (recording != null) {
      recording.newAttempt();
    }
  }

  /** Whether the latest attempt has begun to send it. */
  boolean wasRead() {
    return latestTap() != null;
  }

  /** Whether the client has asked the application's publisher for more, and is waiting for it. */
  boolean awaitsSource() {
    Tap tap = latestTap();
    return tap != null && tap.demand.get() > 0 && !tap.ended;
  }

  boolean sourceFailed() {
    Tap tap = latestTap();
    return tap != null && tap.failed;
  }

  private @Nullable Tap latestTap() {
    Watched body = latest;
    return body == null ? null : body.tap;
  }

  boolean canRepeat() {
    return recording == null || recording.allowsARepeat();
  }

  @Nullable BodyPublisher publisherFor(HttpAttempt<?> owner) {

    if (original == null || !watched) {
      return original;
    }
    Watched body = new Watched(original, owner);
    latest = body;
    return body;
  }

  private final class Watched implements BodyPublisher {
    private final BodyPublisher source;
    volatile @Nullable Tap tap;
    private final HttpAttempt<?> owner;

    Watched(BodyPublisher source, HttpAttempt<?> owner) {
      this.source = source;
      this.owner = owner;
    }

    @Override
    public long contentLength() {
      return length;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> client) {
      // A connect that completes late must not use up the body that the next attempt needs.
      if (owner.hasTimedOut()) {
        SubmissionPublisher<ByteBuffer> refusing = new SubmissionPublisher<>(Runnable::run, 1);
        refusing.closeExceptionally(owner.timeoutException());
        refusing.subscribe(client);
        return;
      }
      byte[] recorded = recording == null ? null : recording.replay();
      boolean copies = recorded == null && recording != null && recording.begin();
      Tap reading = new Tap(client, owner, copies ? recording : null, length);
      tap = reading;
      try {
        (recorded != null ? BodyPublishers.ofByteArray(recorded) : source).subscribe(reading);
      } catch (RuntimeException fromSource) {
        reading.failed = true;
        throw fromSource;
      }
    }
  }

  private static final class Tap implements Flow.Subscriber<ByteBuffer>, Flow.Subscription {
    final AtomicLong demand = new AtomicLong();
    volatile boolean ended;
    volatile boolean failed;
    private final Flow.Subscriber<? super ByteBuffer> client;
    private final HttpAttempt<?> owner;
    private final @Nullable Recording recording;
    private final long declared;
    private volatile Flow.@Nullable Subscription source;
    private long delivered;

    Tap(
        Flow.Subscriber<? super ByteBuffer> client,
        HttpAttempt<?> owner,
        @Nullable Recording recording,
        long declared) {
      this.client = client;
      this.owner = owner;
      this.recording = recording;
      this.declared = declared;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      source = subscription;
      client.onSubscribe(this);
    }

    @Override
    public void request(long count) {
      demand.addAndGet(count);
      try {
        requireNonNull(source).request(count);
      } catch (RuntimeException fromSource) {
        failed = true;
        throw fromSource;
      }
    }

    @Override
    public void cancel() {
      ended = true;
      requireNonNull(source).cancel();
    }

    @Override
    public void onNext(ByteBuffer bytes) {
      demand.decrementAndGet();
      delivered += bytes.remaining();
      if (declared >= 0 && delivered > declared) {
        failed = true;
      }
      if (recording != null && recording.hasRoomFor(bytes.remaining())) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        recording.append(copy, 0, copy.length);
      }
      owner.progress();
      client.onNext(bytes);
    }

    @Override
    public void onError(Throwable failure) {
      // Once the client has cancelled, something else has gone wrong first.
      if (!ended) {
        failed = true;
      }
      ended = true;
      client.onError(failure);
    }

    @Override
    public void onComplete() {
      if (!ended && delivered < declared) {
        failed = true;
      }
      ended = true;
      if (recording != null) {
        recording.end();
      }
      client.onComplete();
    }
  }
}
