package io.seawall.client.okhttp.adapter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.http.HttpAttempt;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import okio.Buffer;

/** Sees the progress of a body that is written slowly, and so stays in Okio's buffer for long. */
final class BufferProgress {
  private static final long CHECK_EVERY_NANOS = MILLISECONDS.toNanos(50);

  private final Buffer buffer;
  private final HttpAttempt<?> owner;
  private final Watchdog watchdog;
  private volatile boolean stopped;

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
  }

  private void checkLater(long sizeBefore) {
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
    }.armAfter(CHECK_EVERY_NANOS);
  }
}
