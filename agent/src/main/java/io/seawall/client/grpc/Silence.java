package io.seawall.client.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Decides when a channel has been silent for so long that it should connect anew. A deadline ends
 * one call and leaves the connection in use, and by default gRPC sends no keep-alive.
 */
public final class Silence {
  private static final int TIMEOUTS = 3;
  private static final long FIRST_PATIENCE_NANOS = SECONDS.toNanos(1);
  private static final long MOST_PATIENCE_NANOS = SECONDS.toNanos(32);

  /** A connect that is merely slow would have to start over. */
  private static final long FOR_A_CONNECT_NANOS = SECONDS.toNanos(5);

  /** Netty gives up an address after 30 s, and a new connect would begin with the first again. */
  private static final long FOR_A_REPEATED_CONNECT_NANOS = SECONDS.toNanos(70);

  private volatile boolean suspect;
  private int timeouts;
  private long since;
  private long patienceNanos;
  private long connectPatienceNanos;
  private boolean wasConnected;

  /** The server has sent something. This runs on an event loop, for every call. */
  public void heard() {
    if (suspect) {
      suspect = false;
    }
  }

  /**
   * A call has timed out with no answer. Returns whether to replace the connection now. A server
   * that is only slow looks the same, so each replacement doubles the wait for the next.
   */
  public synchronized boolean timedOut(long now, boolean connected) {
    // A connection that has just been made is not to blame for the wait for it.
    if (!suspect || (connected && !wasConnected)) {
      timeouts = 0;
      since = now;
    }
    if (!suspect) {
      suspect = true;
      patienceNanos = FIRST_PATIENCE_NANOS;
      connectPatienceNanos = FOR_A_CONNECT_NANOS;
    }
    wasConnected = connected;
    timeouts = Math.min(timeouts + 1, TIMEOUTS);
    if (timeouts < TIMEOUTS || now - since < (connected ? patienceNanos : connectPatienceNanos)) {
      return false;
    }
    timeouts = 0;
    since = now;
    if (connected) {
      patienceNanos = Math.min(2 * patienceNanos, MOST_PATIENCE_NANOS);
    } else {
      connectPatienceNanos = FOR_A_REPEATED_CONNECT_NANOS;
    }
    return true;
  }
}
