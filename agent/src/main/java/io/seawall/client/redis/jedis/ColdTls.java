package io.seawall.client.redis.jedis;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.Guard;
import org.jspecify.annotations.Nullable;

/**
 * A JVM's first TLS handshake loads classes for longer than a cache's timeout, and many
 * applications fail to start if it fails. So until the first reply over TLS, and for two seconds at
 * most, such calls are left to Jedis's own timeouts.
 */
final class ColdTls {
  private static final long GRACE_NANOS = SECONDS.toNanos(2);

  private volatile boolean cold = true;
  private @Nullable Long since;

  boolean isCold() {
    return cold;
  }

  /** Whether a call over TLS that has this guard is to run without it. */
  boolean excuses(@Nullable Guard guard) {
    return cold && guard != null && guard.enforces() && isWithinGrace(guard.watchdog.now());
  }

  void answered() {
    if (cold) {
      cold = false;
    }
  }

  private synchronized boolean isWithinGrace(long now) {
    if (since == null) {
      since = now;
    }
    if (now - since > GRACE_NANOS) {
      cold = false;
    }
    return cold;
  }
}
