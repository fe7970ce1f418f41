package io.seawall.client.http;

import static java.util.Objects.requireNonNull;

import io.seawall.client.Causes;
import io.seawall.guard.Attempt;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.policy.RetrySettings;
import io.seawall.policy.TimeoutSettings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a request, from its admission to the end of the response's body. A client's
 * subclass reports what happens; this times it, accounts for it and decides on a retry.
 *
 * @param <R> the client's response
 */
public abstract class Try<R> {
  protected static final int SWITCHING_PROTOCOLS = 101;
  private static final int FIRST_SERVER_ERROR = 500;

  protected final Attempt attempt;
  private final Exchange<R> exchange;
  private final WaitClock clock;
  private final AtomicBoolean awaitsHeaders = new AtomicBoolean(true);
  private final AtomicBoolean finished = new AtomicBoolean();
  private volatile boolean isStream;
  private volatile boolean givenToHandler;
  private volatile boolean bodyComplete;
  private @Nullable Problem timeout;

  private @Nullable R interim;
  private volatile @Nullable R response;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Attempt next;
  private volatile int status;
  private volatile @Nullable String failureSetback;

  protected Try(Exchange<R> exchange, Attempt attempt) {
    this.exchange = exchange;
    this.attempt = attempt;
    clock = new WaitClock(attempt, this::expire);
  }

  /** Sends the request. Now or later it calls {@link #returned} or {@link #failed}. */
  protected abstract void send();

  /** Stops the work, from any thread and without waiting. */
  protected abstract void abort(boolean timedOut);

  /** Whether no byte of the request can have reached a server. */
  protected abstract boolean isCertainlyUnsent(Throwable failure);

  /** Frees a response that the application will never see. */
  protected abstract void discard(R unwanted);

  /** Readies the response for the application, with its body under this try's clock. */
  protected abstract CompletableFuture<R> handOver(R wanted);

  /** The response's headers have come. Returns whether it is held back, for a retry or fallback. */
  protected final boolean answered(
      int status, @Nullable String contentType, List<String> retryAfter) {
    this.status = status;
    attempt.answered(status);
    isStream = status == SWITCHING_PROTOCOLS || isEventStream(contentType);
    if (isStream) {
      clock.liftAllowance();
      attempt.streams();
    }
    RetrySettings retry = attempt.guard.policy.retry;
    if (retry != null && retry.statuses.contains(status) && mayRepeat(null)) {
      attempt.settle(Outcome.DECLINED);
      next = attempt.retry(RetryAfter.nanos(retryAfter, System.currentTimeMillis()));
      if (finished.get()) {
        abandonRetry();
      }
    }
    boolean held = next != null || (status >= FIRST_SERVER_ERROR && exchange.hasFallback());
    givenToHandler = !held && exchange.hasBodyHandler();
    // Read last: a timeout that missed the line above may give the handler another response.
    return held || clock.hasRung();
  }

  protected final void returned(R received) {
    endWaitForHeaders();
    if (clock.hasRung() && !bodyComplete) {
      discard(received);
      failed(timeoutException());
    } else if (!finish(received)) {
      discard(received);
    }
  }

  protected final void failed(Throwable thrown) {
    if (!finished.compareAndSet(false, true)) {
      return;
    }
    boolean timedOut = !bodyEnded(thrown);
    failure = timedOut ? exchange.asThrown(timeoutException()) : thrown;
    boolean broken = Failures.isIoError(thrown) && !exchange.wasCancelledBy(thrown);
    if (!givenToHandler && (timedOut || broken)) {
      failureSetback = timedOut ? Problem.Reason.TIMEOUT.word : "io error";
    }
    abandonRetry();
    boolean worthRepeating =
        timedOut || (Failures.blamesDestination(thrown) && !Causes.includeABadCertificate(thrown));
    if (worthRepeating && !givenToHandler && mayRepeat(thrown)) {
      next = attempt.retry(0);
    }
    exchange.finished(this);
  }

  /**
   * Ends one step of a blocking call that takes several. The application gets {@code soFar}, and
   * {@link Exchange#resume} calls {@link #send} again.
   */
  protected final void suspend(R soFar) {
    interim = soFar;
    beginGap();
  }

  /** The application stops waiting before the response has come. {@link #beginWait} ends this. */
  protected final void beginGap() {
    clock.beginGap();
  }

  /** From here on only waits for the body count. */
  public final void endWaitForHeaders() {
    if (awaitsHeaders.compareAndSet(true, false)) {
      clock.endWait();
    }
  }

  /** The application starts to wait for the body. Returns false if the time has run out. */
  public final boolean beginWait() {
    return clock.beginWait();
  }

  /** Returns false if the time has run out. */
  public final boolean endWait() {
    return clock.endWait();
  }

  /** Whether anything depends on {@link #progress}. */
  public final boolean watchesProgress() {
    return attempt.guard.policy.timeout.idleNanos != TimeoutSettings.NONE;
  }

  /** Part of the request has gone out. */
  public final void progress() {
    clock.progress();
  }

  /** Part of the body has come in. */
  public final void received() {
    clock.progress();
    if (isStream) {
      attempt.settle(Outcome.SUCCESS);
    }
  }

  /**
   * The body is over: read to its end or closed, or broken by {@code thrown}. Returns false if the
   * time ran out first, in which case the application must get {@link #timeoutException}.
   */
  public final boolean bodyEnded(@Nullable Throwable thrown) {
    long waited = clock.stop();
    if (clock.hasRung()) {
      endAsTimedOut();
      return false;
    }
    if (thrown == null) {
      bodyComplete = true;
      attempt.end(Outcome.SUCCESS, waited);
    } else {
      boolean blamed = Failures.blamesDestination(thrown) && !exchange.wasCancelledBy(thrown);
      attempt.end(blamed ? Outcome.FAILURE : Outcome.IGNORED);
    }
    return true;
  }

  public final boolean hasTimedOut() {
    return clock.hasRung();
  }

  public final IOException timeoutException() {
    endAsTimedOut();
    return exchange.timeoutException(timeout());
  }

  /** The header to set on a request that goes out now, given a way to read the request's own. */
  public final @Nullable DeadlineHeader deadlineHeader(Function<String, List<String>> own) {
    String name = attempt.guard.policy.deadlineHeader;
    long left = name == null ? TimeoutSettings.NONE : clock.allowanceLeft();
    return name == null || left == TimeoutSettings.NONE
        ? null
        : DeadlineHeader.of(name, left, own.apply(name));
  }

  void start() {
    clock.start();
    send();
  }

  /** Ends it with a response, unless it has failed. */
  final boolean finish(@Nullable R received) {
    boolean first = finished.compareAndSet(false, true);
    if (first) {
      response = received;
      exchange.finished(this);
    }
    return first;
  }

  final boolean hasFailed() {
    return failure != null;
  }

  /** The reason for which a fallback may stand in for its outcome, if there is one. */
  @Nullable String setback() {
    return hasFailed() ? failureSetback : status >= FIRST_SERVER_ERROR ? "status " + status : null;
  }

  final Try<R> resume() {
    interim = null;
    clock.beginWait();
    send();
    return this;
  }

  /** The retry that follows this try, once it has finished. */
  final @Nullable Attempt next() {
    return next;
  }

  CompletableFuture<R> outcome() {
    if (interim != null) {
      return CompletableFuture.completedFuture(interim);
    }
    R received = response;
    return received != null ? handOver(received) : Exchange.failedWith(requireNonNull(failure));
  }

  /** Gives back all that this try holds, since the application will not see its outcome. */
  final void drop() {
    clock.stop();
    attempt.end(Outcome.IGNORED);
    R received = response;
    response = null;
    if (received != null) {
      discard(received);
    }
  }

  final void abandonRetry() {
    Attempt planned = next;
    next = null;
    if (planned != null) {
      planned.end(Outcome.IGNORED);
    }
  }

  private void expire() {
    try {
      endAsTimedOut();
      abort(true);
    } finally {
      // A name look-up or the client's own queue may hold up its answer, so do not wait for it.
      if (exchange.isAsynchronous()) {
        failed(timeoutException());
      }
    }
  }

  /** Locked, so that the breaker knows before the application does, whichever thread is first. */
  private synchronized void endAsTimedOut() {
    attempt.end(Outcome.FAILURE);
  }

  private synchronized Problem timeout() {
    if (timeout == null) {
      timeout = attempt.guard.timedOut(clock.nearestLimit());
    }
    return timeout;
  }

  private boolean mayRepeat(@Nullable Throwable thrown) {
    return attempt.hasAttemptsLeft()
        && !exchange.isCancelled()
        && (exchange.isSafeToRepeat() || (thrown != null && isCertainlyUnsent(thrown)))
        && exchange.canSendAgain();
  }

  private static boolean isEventStream(@Nullable String contentType) {
    String events = "text/event-stream";
    return contentType != null && contentType.regionMatches(true, 0, events, 0, events.length());
  }
}
