package io.seawall.client.okhttp.adapter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.http.HttpAttempt;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Sees the progress of a body that is written slowly, and so stays in Okio's buffer for long. */
final class BufferProgress {
  private static final long CHECK_EVERY_NANOS = MILLISECONDS.toNanos(50);

  private final Buffer buffer;
  private final HttpAttempt<?> owner;
  private final Watchdog watchdog;
  private volatile boolean stopped;
  private volatile @Nullable Alarm next;

  BufferProgress(Buffer buffer, HttpAttempt<?> owner, Watchdog watchdog) {
    this.buffer = buffer;
    this.owner = owner;
    this.watchdog = watchdog;
  }

  void start() {
    checkLater(0);
  }

  void stop() {
    stopped = true;
    // Left armed, it would wake a timer's thread after every upload.
    Alarm pending = next;
    if (pending != null) {
      pending.disarm();
    }
  }

  private void checkLater(long sizeBefore) {
    Alarm check =
        new Alarm(watchdog) {
          @Override
          public void run() {
            if (stopped || owner.hasTimedOut()) {
              return;
            }
            // Read without a lock: a stale size only delays the news by one check.
            long size = buffer.size();
            if (size != sizeBefore) {
              owner.progress();
            }
            checkLater(size);
          }
        };
    next = check;
    check.armAfter(CHECK_EVERY_NANOS);
  }
}
