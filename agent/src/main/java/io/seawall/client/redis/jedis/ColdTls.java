package io.seawall.client.redis.jedis;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.Guard;
import org.jspecify.annotations.Nullable;

/**
 * A JVM's first TLS handshake loads classes for longer than a cache's timeout, and many
 * applications fail to start if it fails. So until the first reply over TLS, no such call times out
 * within two seconds of the first.
 */
final class ColdTls {
  private static final long GRACE_NANOS = SECONDS.toNanos(2);

  private volatile boolean cold = true;
  private @Nullable Long since;

  boolean isCold() {
    return cold;
  }

  /** The least time that a call over TLS must be given. */
  long graceLeft(Guard guard) {
    return cold ? graceLeftAt(guard.watchdog.now()) : 0;
  }

  private synchronized long graceLeftAt(long now) {
    if (since == null) {
      since = now;
    }
    long left = GRACE_NANOS - (now - since);
    if (left <= 0) {
      cold = false;
    }
    return Math.max(0, left);
  }

  void answered() {
    if (cold) {
      cold = false;
    }
  }
}
