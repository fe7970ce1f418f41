package io.seawall.client.jdk;

import io.seawall.client.http.Recording;
import io.seawall.client.http.Try;
import io.seawall.policy.Policy;
import io.seawall.policy.TimeoutSettings;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import org.jspecify.annotations.Nullable;

/** A request's body over all tries: whether it was read, how it progresses, and its recording. */
final class Upload {
  /** Nothing public tells whether a publisher can be read twice. */
  private static final Set<String> REPEATABLE =
      Set.of(
          "jdk.internal.net.http.RequestPublishers$StringPublisher",
          "jdk.internal.net.http.RequestPublishers$ByteArrayPublisher",
          "jdk.internal.net.http.RequestPublishers$FilePublisher");

  private final @Nullable BodyPublisher original;
  private final long length;
  private final boolean watched;
  private final @Nullable Recording recording;
  private volatile boolean read;

  Upload(@Nullable BodyPublisher original, Policy policy) {
    this.original = original;
    length = original == null ? 0 : original.contentLength();
    boolean retries = Recording.isNeededBy(policy);
    watched = length != 0 && (retries || policy.timeout.idleNanos != TimeoutSettings.NONE);
    boolean known = original == null || REPEATABLE.contains(original.getClass().getName());
    recording = watched && retries && !known ? new Recording() : null;
  }

  boolean hasContent() {
    return length != 0;
  }

  /** Whether the latest try has begun to send it. */
  boolean wasRead() {
    return read;
  }

  boolean canRepeat() {
    return recording == null || recording.allowsARepeat();
  }

  @Nullable BodyPublisher publisherFor(Try<?> owner) {
    read = false;
    if (original == null || !watched) {
      return original;
    }
    return new Watched(original, owner);
  }

  private final class Watched implements BodyPublisher {
    private final BodyPublisher source;
    private final Try<?> owner;

    Watched(BodyPublisher source, Try<?> owner) {
      this.source = source;
      this.owner = owner;
    }

    @Override
    public long contentLength() {
      return length;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> client) {
      // A connect that completes late must not use up the body that the next try needs.
      if (owner.hasTimedOut()) {
        SubmissionPublisher<ByteBuffer> refusing = new SubmissionPublisher<>(Runnable::run, 1);
        refusing.closeExceptionally(owner.timeoutException());
        refusing.subscribe(client);
        return;
      }
      read = true;
      // Also when the client follows a redirect, which would otherwise get a spent stream as empty.
      byte[] recorded = recording == null ? null : recording.whole();
      (recorded != null ? BodyPublishers.ofByteArray(recorded) : source)
          .subscribe(
              new Tap(client, owner, recording != null && recording.begin() ? recording : null));
    }
  }

  private static final class Tap implements Flow.Subscriber<ByteBuffer> {
    private final Flow.Subscriber<? super ByteBuffer> client;
    private final Try<?> owner;
    private final @Nullable Recording recording;

    Tap(Flow.Subscriber<? super ByteBuffer> client, Try<?> owner, @Nullable Recording recording) {
      this.client = client;
      this.owner = owner;
      this.recording = recording;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      client.onSubscribe(subscription);
    }

    @Override
    public void onNext(ByteBuffer bytes) {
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
      client.onError(failure);
    }

    @Override
    public void onComplete() {
      if (recording != null) {
        recording.end();
      }
      client.onComplete();
    }
  }
}
