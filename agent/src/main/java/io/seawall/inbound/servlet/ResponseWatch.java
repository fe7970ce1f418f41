package io.seawall.inbound.servlet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.client.http.Streams;
import io.seawall.guard.Alarm;
import io.seawall.guard.Deadline;
import io.seawall.inbound.AdmittedRequest;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/**
 * Tells an admitted request when its answer begins and ends. No container reports the beginning,
 * and a wrapper around the response would break applications that cast it. So this looks.
 */
final class ResponseWatch implements AsyncListener {
  /** Time to lift the deadline before it cuts a call in flight that feeds the answer. */
  private static final long LEAD_NANOS = MILLISECONDS.toNanos(100);

  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(250);
  private static final long LONGEST_PAUSE_NANOS = SECONDS.toNanos(8);

  private final AdmittedRequest admitted;
  private final HttpServletResponse response;
  private volatile @Nullable Alarm beforeDeadline;
  private volatile @Nullable Alarm nextLook;
  private volatile boolean ended;

  ResponseWatch(AdmittedRequest admitted, HttpServletResponse response) {
    this.admitted = admitted;
    this.response = response;
  }

  void followDeadline() {
    Deadline deadline = admitted.deadline();
    if (deadline == null) {
      return;
    }
    deadline.liftWhen(this::isCommitted);
    Alarm alarm =
        new Alarm(admitted.watchdog()) {
          @Override
          public void run() {
            if (isCommitted()) {
              admitted.answerBegan();
            }
          }
        };
    beforeDeadline = alarm;
    long now = admitted.watchdog().now();
    alarm.armAt(now + deadline.nanosLeft(now) - LEAD_NANOS);
  }

  void handlerReturned(HttpServletRequest request) {
    try {
      if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(this);
        lookForAStream(FIRST_PAUSE_NANOS);
        return;
      }
    } catch (IllegalStateException completedMeanwhile) {
      // Another thread has finished the request, so it ends here like any other.
    }
    end(response.getStatus());
  }

  void end(int status) {
    ended = true;
    disarm(beforeDeadline);
    disarm(nextLook);
    admitted.end(status);
  }

  @Override
  public void onComplete(AsyncEvent event) {
    end(response.getStatus());
  }

  @Override
  public void onStartAsync(AsyncEvent event) {
    // A new cycle drops its listeners.
    event.getAsyncContext().addListener(this);
  }

  @Override
  public void onError(AsyncEvent event) {
    // Some containers send no completion after a broken connection.
    end(AdmittedRequest.FAILED);
  }

  @Override
  public void onTimeout(AsyncEvent event) {}

  /** An asynchronous stream has no worker and may stay open for hours, so it keeps no permit. */
  private void lookForAStream(long pauseNanos) {
    if (ended) {
      return;
    }
    if (!isCommitted()) {
      Alarm alarm =
          new Alarm(admitted.watchdog()) {
            @Override
            public void run() {
              lookForAStream(Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS));
            }
          };
      nextLook = alarm;
      alarm.armAfter(pauseNanos);
    } else if (isStream()) {
      end(HttpServletResponse.SC_OK);
    } else {
      admitted.answerBegan();
    }
  }

  /** Other threads ask too, by when the container may have recycled the response. */
  private boolean isCommitted() {
    try {
      return response.isCommitted();
    } catch (RuntimeException recycled) {
      return true;
    }
  }

  private boolean isStream() {
    try {
      return Streams.include(response.getContentType(), response.containsHeader("Content-Length"));
    } catch (RuntimeException recycled) {
      return false;
    }
  }

  private static void disarm(@Nullable Alarm alarm) {
    if (alarm != null) {
      alarm.disarm();
    }
  }
}
