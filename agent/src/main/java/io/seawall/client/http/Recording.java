package io.seawall.client.http;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** A copy of a request body that may not be readable twice, made as it is first sent. */
public final class Recording {
  public static final int MOST_BYTES = 64 * 1024;

  private @Nullable ByteArrayOutputStream copy = new ByteArrayOutputStream();
  private boolean begun;
  private boolean complete;
  private byte @Nullable [] replay;

  /**
   * The application's body is about to be read. Returns whether this reading is the one to copy. A
   * second may give other bytes, so after that the copy stands for nothing.
   */
  public synchronized boolean begin() {
    boolean first = !begun;
    if (!first) {
      copy = null;
    }
    begun = true;
    return first;
  }

  /** Whether bytes of this length can still be kept. If not, the recording is lost for good. */
  public synchronized boolean hasRoomFor(long length) {
    if (copy != null && copy.size() + length > MOST_BYTES) {
      copy = null;
    }
    return copy != null;
  }

  public synchronized void append(byte[] bytes, int offset, int length) {
    if (hasRoomFor(length) && copy != null) {
      copy.write(bytes, offset, length);
    }
  }

  public synchronized void end() {
    complete = true;
  }

  public synchronized boolean hasBegun() {
    return begun;
  }

  /** Whether the body is still unread, or was recorded whole. */
  public synchronized boolean allowsARepeat() {
    return !begun || (complete && copy != null);
  }

  /** An attempt begins. Only a later one may send the copy in place of the application's body. */
  public synchronized void newAttempt() {
    replay = whole();
  }

  /** What this attempt is to send, or null if that is the application's body. */
  public synchronized byte @Nullable [] replay() {
    return replay;
  }

  /** The whole body, or null if it was too long or was not read to its end. */
  public synchronized byte @Nullable [] whole() {
    return complete && copy != null ? copy.toByteArray() : null;
  }
}
