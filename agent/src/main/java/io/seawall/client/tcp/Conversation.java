package io.seawall.client.tcp;

/**
 * Tells a wait for an answer from a read in the background, by which threads use a connection.
 * Threads are given by their ids, since a thread may refer to the socket that this is kept for.
 */
final class Conversation {
  private static final long NOBODY = -1;

  private volatile long lastWriter;
  private volatile long reader = NOBODY;

  /** A greeting answers the connect. */
  private volatile boolean unanswered = true;

  private volatile boolean hasWritten;
  private volatile boolean hasWrittenTwice;
  private volatile boolean hasReceived;
  private volatile boolean shared;

  Conversation(long connectingThread) {
    lastWriter = connectingThread;
  }

  /** Returns whether this begins a request. */
  boolean writes(long thread) {
    if (isReadByOtherThan(thread)) {
      shared = true;
    }
    if (hasWritten && !hasWrittenTwice) {
      hasWrittenTwice = true;
    }
    if (unanswered && hasWritten && lastWriter == thread) {
      return false;
    }
    lastWriter = thread;
    unanswered = true;
    hasWritten = true;
    return true;
  }

  /** Returns whether it waits for an answer. */
  boolean beginsRead(long thread) {
    reader = thread;
    return unanswered && !shared && lastWriter == thread;
  }

  boolean awaitsAnswer() {
    return unanswered && !shared && lastWriter == reader;
  }

  void endsRead(long thread, boolean gotBytes) {
    reader = NOBODY;
    if (gotBytes && unanswered) {
      unanswered = false;
      hasReceived = true;
    }
    if (gotBytes && lastWriter != thread) {
      shared = true;
    }
  }

  /** For good. A silence or a blocked write may then be just what the protocol intends. */
  boolean isShared() {
    return shared;
  }

  boolean hasWritten() {
    return hasWritten;
  }

  boolean hasWrittenTwice() {
    return hasWrittenTwice;
  }

  boolean hasReceived() {
    return hasReceived;
  }

  boolean isBeingRead() {
    return reader != NOBODY;
  }

  boolean isReadBy(long thread) {
    return reader == thread;
  }

  boolean isReadByOtherThan(long thread) {
    long now = reader;
    return now != NOBODY && now != thread;
  }
}
