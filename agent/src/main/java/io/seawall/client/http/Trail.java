package io.seawall.client.http;

import io.seawall.call.StreamingAttempt;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.policy.destination.Destination;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt has been seen to do inside its client, over all redirects and resends. Blame and
 * the proof that nothing was sent rest on this, and never on what was not seen.
 */
public final class Trail {
  private final StreamingAttempt<?> attempt;
  private final Permit permit;
  private final HttpCall<?> call;
  private final Hosts hosts;
  private volatile Stage stage = Stage.LOCAL;
  private volatile boolean transmitted;
  private volatile @Nullable Throwable failure;
  private volatile int status;
  private volatile long pauseStart;
  private volatile long pauseNanos;
  private volatile @Nullable AtomicInteger nestedCalls;
  private int nestedBefore;
  private volatile boolean sentAnotherWrite;

  Trail(StreamingAttempt<?> attempt, HttpCall<?> call) {
    this.attempt = attempt;
    permit = attempt.permit;
    this.call = call;
    hosts = new Hosts(permit.guard, call.hasInterceptors());
    permit.waitsForDestination(false);
  }

  /** The client is about to run the application's interceptors on this thread. */
  public void interceptorsBegin() {
    AtomicInteger counter = HttpThread.current().writesBegun;
    nestedBefore = counter.get();
    nestedCalls = counter;
    enter(Stage.LOCAL);
  }

  /** The thread is free again, so its later writes are not this attempt's doing. */
  public void interceptorsEnd() {
    if (hadSideEffects()) {
      sentAnotherWrite = true;
    }
    nestedCalls = null;
  }

  public void enter(Stage next) {
    if (stage == Stage.QUEUED) {
      attempt.nextStage();
    }
    stage = next;
    if (next != Stage.LOCAL) {
      failure = null;
    }
    if (next == Stage.EXCHANGING) {
      transmitted = true;
    }
    permit.waitsForDestination(next.isOnNetwork());
  }

  /** A request is bound for this host. Returns whether that stands for the destination. */
  boolean visit(Destination host) {
    return hosts.visit(host);
  }

  /** It goes on to another host, where what goes wrong is not the destination's doing. */
  void leavesDestination() {
    if (isBroken() || status >= StatusReplies.FIRST_SERVER_ERROR) {
      permit.settle(Outcome.IGNORED);
    } else {
      permit.settle(status == 0 ? hosts.outcomeOfABypass() : Outcome.SUCCESS);
    }
  }

  /** A request goes out. An interceptor may send others than the one that the application made. */
  public void sends(String method, String path) {
    boolean redirected = status / 100 == 3;
    // An interceptor may have put a prefix before the call's own path.
    if (!HttpThread.isSafe(method)
        && !(method.equals(call.method())
            && (redirected || withoutQuery(path).endsWith(withoutQuery(call.path()))))) {
      sentAnotherWrite = true;
    }
  }

  /** Whether an interceptor has made a write of its own, which a retry would make again. */
  boolean hadSideEffects() {
    AtomicInteger nested = nestedCalls;
    return sentAnotherWrite || (nested != null && nested.get() != nestedBefore);
  }

  public Stage stage() {
    return stage;
  }

  /** Notes an exception from the client's own code. One in a local stage is not recorded. */
  public void broke(Throwable thrown) {
    if (stage != Stage.LOCAL) {
      failure = thrown;
    }
  }

  public boolean isBroken() {
    return failure != null;
  }

  /** A server has sent this status, which need not be the one that the application gets. */
  public void answered(int sent, List<String> retryAfter) {
    transmitted = true;
    failure = null;
    status = sent;
    if (!retryAfter.isEmpty()) {
      pauses(RetryAfter.nanos(retryAfter, System.currentTimeMillis()));
    }
  }

  /** The server or the client's own rules want no request for this long. */
  public void pauses(long nanos) {
    pauseNanos = Math.max(nanos, pauseLeft());
    pauseStart = permit.guard.watchdog.now();
  }

  /** Whether it has got no further than the client's queue or its first connect. */
  public boolean isBeforeFirstRequest() {
    return !transmitted
        && (stage == Stage.QUEUED || stage == Stage.CONNECTING)
        && !hadSideEffects();
  }

  /** Whether this very exception ended it before any request went out. */
  public boolean provesUnsent(Throwable thrown) {
    return isBeforeFirstRequest() && thrown.equals(failure);
  }

  /** The last status from a server, or 0. */
  public int status() {
    return status;
  }

  public static String withoutQuery(String path) {
    int query = path.indexOf('?');
    return query < 0 ? path : path.substring(0, query);
  }

  long pauseLeft() {
    return pauseNanos <= 0
        ? 0
        : Math.max(0, pauseNanos - (permit.guard.watchdog.now() - pauseStart));
  }
}
