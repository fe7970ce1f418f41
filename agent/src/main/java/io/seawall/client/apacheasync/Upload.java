package io.seawall.client.apacheasync;

import io.seawall.client.http.Recording;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Whether a request's body can go out again, over all attempts of its call. */
public final class Upload {
  private final boolean repeatable;
  private final @Nullable Recording recording;
  private volatile boolean begun;
  private volatile boolean ended;

  /** Whether something went out that the recording does not have. */
  private volatile boolean hasGaps;

  Upload(boolean repeatable, boolean mayRetry) {
    this.repeatable = repeatable;
    recording = mayRetry && !repeatable ? new Recording() : null;
  }

  /** The application's producer is about to be asked for bytes. */
  public void produces() {
    if (recording != null && (!begun || ended)) {
      recording.begin();
    }
    begun = true;
    ended = false;
  }

  /** Bytes go from a file straight to the socket, so a recording would lack them. */
  public void bypassesRecording() {
    hasGaps = true;
  }

  /** The client has taken this many bytes, which end at the buffer's position. */
  public void wrote(ByteBuffer source, int count) {
    if (recording != null && count > 0 && recording.hasRoomFor(count)) {
      byte[] bytes = new byte[count];
      ByteBuffer written = source.duplicate();
      ((Buffer) written).position(source.position() - count);
      written.get(bytes);
      recording.append(bytes, 0, count);
    }
  }

  public void ends(boolean withTrailers) {
    if (recording != null) {
      recording.end();
    }
    if (withTrailers) {
      hasGaps = true;
    }
    ended = true;
  }

  /** Whether an earlier attempt has used the producer. */
  public boolean hasBegun() {
    return begun;
  }

  public boolean isUnderWay() {
    return begun && !ended;
  }

  /** What a new attempt sends in the place of the producer's bytes, or null. */
  public @Nullable ByteBuffer replay() {
    byte[] whole = recording == null ? null : recording.whole();
    return whole == null ? null : ByteBuffer.wrap(whole);
  }

  /**
   * A producer that was cut short is not trusted, whatever it says: those for an {@code HttpEntity}
   * keep their unsent bytes over a reset, and would begin the next body with them.
   */
  boolean canRepeat() {
    return !begun
        || (ended && (recording == null ? repeatable : recording.allowsARepeat() && !hasGaps));
  }
}
