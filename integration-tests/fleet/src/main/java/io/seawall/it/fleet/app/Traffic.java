package io.seawall.it.fleet.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The calls to one URL, and how they ended. */
final class Traffic {
  private static final long PAUSE_AFTER_REFUSAL_NANOS = MILLISECONDS.toNanos(100);

  private final String url;

  /** The threads of an order end when the next one comes. */
  private final AtomicInteger order = new AtomicInteger();

  private int answered;
  private int refused;
  private int failed;
  private long slowestNanos;
  private String lastFailure = "";

  Traffic(String url) {
    this.url = url;
  }

  /**
   * For a URL that answers at once. Threads take turns, so a call may take 100 ms without lowering
   * the demand. A thread for each call would instead pile up on a busy machine.
   */
  void pace(int perSecond) {
    int mine = order.incrementAndGet();
    int threads = (perSecond + 9) / 10;
    for (int i = 0; i < threads; i++) {
      long period = 1_000_000_000L / perSecond;
      long first = System.nanoTime() + i * period;
      inBackground(() -> callEvery(threads * period, first, mine));
    }
  }

  /** Each calls again as soon as its call is over, so no more than these are ever in flight. */
  void keepCallers(int count) {
    int mine = order.incrementAndGet();
    for (int i = 0; i < count; i++) {
      inBackground(
          () -> {
            while (order.get() == mine) {
              if (!call(System.nanoTime())) {
                LockSupport.parkNanos(PAUSE_AFTER_REFUSAL_NANOS);
              }
            }
          });
    }
  }

  void callInTurn(int count) {
    inBackground(
        () -> {
          for (int i = 0; i < count; i++) {
            call(System.nanoTime());
          }
        });
  }

  /** Tells of the calls that have ended since the last tally. */
  synchronized String takeTally() {
    String tally =
        answered
            + " "
            + refused
            + " "
            + failed
            + " "
            + slowestNanos / 1_000_000
            + " "
            + lastFailure;
    answered = 0;
    refused = 0;
    failed = 0;
    slowestNanos = 0;
    lastFailure = "";
    return tally;
  }

  static int get(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    int status = connection.getResponseCode();
    InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    if (body != null) {
      body.close();
    }
    return status;
  }

  /** Calls that a paused machine missed are dropped, or steady demand would become a burst. */
  private void callEvery(long period, long first, int mine) {
    long due = first;
    while (order.get() == mine) {
      long early = due - System.nanoTime();
      if (early > 0) {
        LockSupport.parkNanos(early);
      } else {
        call(due);
        due += period * Math.max(1, (System.nanoTime() - due) / period);
      }
    }
  }

  private static void inBackground(Runnable work) {
    new Thread(work).start();
  }

  private boolean call(long due) {
    String outcome;
    try {
      outcome = "status " + get(url);
    } catch (IOException | RuntimeException e) {
      outcome = e.toString();
    }
    return count(outcome, System.nanoTime() - due);
  }

  private synchronized boolean count(String outcome, long nanos) {
    slowestNanos = Math.max(slowestNanos, nanos);
    if (outcome.equals("status 200")) {
      answered++;
      return true;
    }
    if (outcome.equals("status 429")
        || outcome.contains("seawall: rate limit")
        || outcome.contains("seawall: bulkhead")) {
      refused++;
    } else {
      failed++;
    }
    lastFailure = outcome;
    return false;
  }
}
