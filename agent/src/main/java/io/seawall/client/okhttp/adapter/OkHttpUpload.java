package io.seawall.client.okhttp.adapter;

import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Recording;
import io.seawall.client.http.UploadStages;
import io.seawall.guard.Guard;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.Policy;
import java.io.IOException;
import okhttp3.FormBody;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/**
 * A request's body over all attempts. It is recorded and replayed where OkHttp writes it to the
 * network, so that interceptors still see the application's own object.
 */
final class OkHttpUpload {
  private static final long PROGRESS_STEP = 16 * 1024;

  private final @Nullable RequestBody original;
  private final Watchdog watchdog;
  private final boolean reportsProgress;
  private final @Nullable Recording recording;

  /**
   * Whether the last attempt sent the original body. If not, an interceptor may have consumed that
   * to make another.
   */
  private volatile boolean reachedNetworkIntact = true;

  private volatile @Nullable String declaredLength;
  private volatile boolean hasReplayed;

  OkHttpUpload(@Nullable RequestBody original, Guard guard) {
    Policy policy = guard.policy;
    watchdog = guard.watchdog;
    this.original = original;
    reportsProgress = policy.watchesProgress();
    boolean unknown = guard.mayRetry() && original != null && !isRepeatable(original);
    recording = unknown ? new Recording() : null;
  }

  void newAttempt() {
    reachedNetworkIntact = false;
    hasReplayed = false;
    if (recording != null) {
      recording.newAttempt();
    }
  }

  void declares(@Nullable String contentLength) {
    declaredLength = contentLength;
  }

  void reachedNetwork(@Nullable RequestBody body) {
    if (body == original) {
      reachedNetworkIntact = true;
    }
  }

  boolean canRepeat() {
    if (recording == null || original == null) {
      return true;
    }
    if (!reachedNetworkIntact || !recording.hasBegun()) {
      return reachedNetworkIntact;
    }
    byte[] whole = recording.whole();
    try {
      // The length is asked for again, and a spent stream may now give another.
      return whole != null
          && (original.contentLength() < 0 || original.contentLength() == whole.length);
    } catch (IOException e) {
      return false;
    }
  }

  /** Stands in for {@code body.writeTo(sink)}. */
  @Nullable Object write(Invocation invocation, HttpAttempt<?> owner) throws Throwable {
    RequestBody body = (RequestBody) invocation.receiver();
    BufferedSink network = (BufferedSink) invocation.arguments()[0];

    byte[] recorded = body == original && recording != null ? recording.replay() : null;
    if (recorded != null) {
      network.write(hasReplayed ? writeAnew(body, recorded) : recorded);
      hasReplayed = true;
      return null;
    }
    Recording copy = body == original && recording != null && recording.begin() ? recording : null;
    // A duplex body keeps its sink, and goes on writing after this returns.
    if (LaterApi.isDuplex(body)) {
      return invocation.proceed();
    }
    Tap tap = new Tap(network, owner, copy);
    BufferedSink tapped = Okio.buffer(tap);
    BufferProgress progress = new BufferProgress(tapped.buffer(), owner, watchdog);
    if (reportsProgress) {
      progress.start();
    }
    try {
      invocation.proceed(body, tapped);
    } finally {
      progress.stop();
    }
    if (tapped.isOpen()) {
      tapped.emit();
    }
    // Otherwise OkHttp is about to fail it, for a source that ended early.
    if (declaredLength == null || declaredLength.equals(Long.toString(tap.written))) {
      tap.stages.sourceEnded();
    }
    if (copy != null && !tap.stages.hasFailed()) {
      copy.end();
    }
    return null;
  }

  /** Writes the body anew for OkHttp's own resend within a retry, as after a login. */
  private static byte[] writeAnew(RequestBody body, byte[] recorded) {
    Buffer fresh = new Buffer();
    try {
      body.writeTo(fresh);
    } catch (IOException | IllegalStateException spent) {
      return recorded;
    }
    // If it is shorter now, part of it is a stream that our first attempt has consumed.
    return fresh.size() < recorded.length ? recorded : fresh.readByteArray();
  }

  private static boolean isRepeatable(RequestBody body) {
    if (body instanceof MultipartBody) {
      return ((MultipartBody) body).parts().stream().allMatch(part -> isRepeatable(part.body()));
    }
    String type = body.getClass().getName();
    boolean fromFactory =
        type.startsWith("okhttp3.") && type.contains("RequestBody") && type.contains("$");
    return body instanceof FormBody || (fromFactory && !LaterApi.isOneShot(body));
  }

  /** Records a body, and tells the network's part in writing it from that of its source. */
  private static final class Tap extends ForwardingSink {
    private final BufferedSink network;
    private final HttpAttempt<?> owner;
    private final @Nullable Recording recording;
    final UploadStages stages;
    long written;

    Tap(BufferedSink network, HttpAttempt<?> owner, @Nullable Recording recording) {
      super(network);
      this.network = network;
      stages = new UploadStages(owner.trail);
      this.owner = owner;
      this.recording = recording;
    }

    @Override
    public void write(Buffer source, long count) throws IOException {
      if (recording != null && recording.hasRoomFor(count)) {
        byte[] copy = source.clone().readByteArray(count);
        recording.append(copy, 0, copy.length);
      }
      written += count;
      long step = owner.watchesProgress() ? PROGRESS_STEP : count;
      stages.send(
          () -> {
            for (long left = count; left > 0; left -= step) {
              network.write(source, Math.min(left, step));
              owner.progress();
            }
            network.emit();
          });
    }

    @Override
    public void flush() throws IOException {
      stages.send(network::flush);
    }

    @Override
    public void close() throws IOException {
      stages.send(network::close);
    }
  }
}
