package io.seawall.client.http;

import static java.util.Objects.requireNonNull;

import io.seawall.client.Causes;
import io.seawall.guard.Attempt;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.TimeoutSettings;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a request, from its admission to the end of the response's body. A client's
 * subclass reports what happens; this times it, accounts for it and decides on a retry.
 *
 * @param <R> the client's response
 */
public abstract class Try<R> {
  protected static final int SWITCHING_PROTOCOLS = 101;
  private static final int FIRST_ERROR = 400;
  private static final int FIRST_SERVER_ERROR = 500;

  public final Trail trail;

  /** Null if the policy names none. */
  public final @Nullable DeadlineHeader deadline;

  protected final Attempt attempt;
  private final Exchange<R> exchange;
  private final WaitClock clock;
  private final @Nullable LateAdmission late;
  private final AtomicBoolean bodyTimeoutThrown = new AtomicBoolean();
  private final AtomicBoolean awaitsHeaders = new AtomicBoolean(true);
  private final AtomicBoolean finished = new AtomicBoolean();
  private volatile boolean isStream;
  private volatile boolean givenToHandler;
  private volatile boolean bodyComplete;
  private volatile boolean statusCounted;
  private volatile boolean provenUnsent;
  private volatile @Nullable Throwable stall;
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
    trail = new Trail(attempt, exchange);
    late = exchange.admitsLate(attempt) ? new LateAdmission(exchange, attempt) : null;
    String header = attempt.guard.policy.deadlineHeader;
    deadline = header == null ? null : new DeadlineHeader(header, clock);
  }

  /** Sends the request. Now or later it calls {@link #returned} or {@link #failed}. */
  protected abstract void send();

  /** Stops the work, from any thread and without waiting. */
  protected abstract void abort(boolean timedOut);

  /** Whether the failure proves that no byte of the request has reached a server. */
  protected abstract boolean isCertainlyUnsent(Throwable failure);

  /** Frees a response that the application will never see. */
  protected abstract void discard(R unwanted);

  /** Readies the response for the application, with its body under this try's clock. */
  protected abstract CompletableFuture<R> handOver(R wanted);

  /** Where it was when it failed with this, or when its time ran out if that is null. */
  protected Stage stageAt(@Nullable Throwable thrown) {
    return trail.stage();
  }

  /** The client is about to turn to this host. This throws if a late admission refuses that. */
  public final void reachesFor(Destination host) throws Throwable {
    if (late != null) {
      late.require(clock, trail.visit(host));
    }
    headsFor(host);
  }

  /** {@link #reachesFor} in a client that is never admitted late. */
  protected final void headsFor(Destination host) {
    if (!trail.visit(host)) {
      trail.leavesDestination();
    }
  }

  /** The response's headers have come. Returns whether it is held back, for a retry or fallback. */
  protected final boolean answered(
      int status, @Nullable String contentType, List<String> retryAfter) {
    if (trail.isBroken()) {
      // A cache or an interceptor has covered up the failure.
      attempt.end(trail.stage().isOnNetwork() ? Outcome.FAILURE : Outcome.IGNORED);
    } else if (trail.status() == 0) {
      attempt.end(Outcome.IGNORED);
    } else {
      countStatus();
      trail.enter(Stage.EXCHANGING);
    }
    // An error that a cache or an interceptor made up is neither retried nor replaced.
    this.status = !trail.isBroken() && trail.status() >= FIRST_ERROR ? status : 0;
    isStream = status == SWITCHING_PROTOCOLS || isEventStream(contentType);
    if (isStream) {
      clock.liftAllowance();
      attempt.streams();
    }
    RetrySettings retry = attempt.guard.policy.retry;
    if (retry != null && retry.statuses.contains(this.status) && mayRepeat()) {
      attempt.settle(Outcome.DECLINED);
      next = retry(RetryAfter.nanos(retryAfter, System.currentTimeMillis()));
      if (finished.get()) {
        abandonRetry();
      }
    }
    boolean held = next != null || (this.status >= FIRST_SERVER_ERROR && exchange.hasFallback());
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
    provenUnsent = isCertainlyUnsent(thrown);
    failure = timedOut ? exchange.asThrown(timeoutException()) : thrown;
    Problem refusal = late == null || exchange.isCancelled() ? null : late.refusal();
    boolean broken =
        stageAt(thrown) != Stage.LOCAL
            && Failures.isIoError(thrown)
            && !exchange.wasCancelledBy(thrown)
            && !Causes.includeABadCertificate(thrown);
    if (refusal != null) {
      failureSetback = refusal.reason.word;
    } else if (!givenToHandler && (timedOut || broken)) {
      failureSetback = timedOut ? Problem.Reason.TIMEOUT.word : "io error";
    }
    abandonRetry();
    boolean worthRepeating = timedOut || (broken && Failures.blamesDestination(thrown));
    if (worthRepeating && refusal == null && !givenToHandler && mayRepeat()) {
      next = retry(0);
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
    stall = null;
    clock.progress();
    if (isStream) {
      attempt.settle(Outcome.SUCCESS);
    }
  }

  /**
   * A read has met the application's own timeout. It may read on, so that is a failure only if it
   * gives up. Returns false if our time has run out too.
   */
  final boolean stalled(SocketTimeoutException ownTimeout) {
    stall = ownTimeout;
    return !clock.hasRung();
  }

  /**
   * The body is over: read to its end or closed, or broken by {@code breakage}. Returns false if
   * the time ran out first, in which case the application must get {@link #timeoutException}.
   */
  public final boolean bodyEnded(@Nullable Throwable breakage) {
    Throwable thrown = breakage != null ? breakage : stall;
    long waited = clock.stop();
    if (clock.hasRung()) {
      endAsTimedOut();
      return false;
    }
    if (thrown == null) {
      bodyComplete = true;
      attempt.end(statusCounted ? Outcome.SUCCESS : Outcome.IGNORED, waited);
    } else if (!stageAt(thrown).isOnNetwork()) {
      countStatus();
      attempt.end(Outcome.IGNORED);
    } else {
      boolean blamed = Failures.blamesDestination(thrown) && !exchange.wasCancelledBy(thrown);
      if (attempt.guard.policy.fallback != null && Causes.includeABadCertificate(thrown)) {
        // Kept from the breaker, whose refusals would get the fallback and so hide it.
        attempt.settle(Outcome.IGNORED);
      }
      attempt.end(blamed ? Outcome.FAILURE : Outcome.IGNORED);
    }
    return true;
  }

  public final boolean hasTimedOut() {
    return clock.hasRung();
  }

  public final IOException timeoutException() {
    endAsTimedOut();
    return notToBeResent(exchange.timeoutException(timeout()));
  }

  /**
   * For a read or write of a body. Only the first gets the timeout's type, which on a socket means
   * that a later one may succeed, and so would keep a patient caller spinning.
   */
  public final IOException timeoutInBody() {
    IOException first = timeoutException();
    return bodyTimeoutThrown.compareAndSet(false, true)
        ? first
        : notToBeResent(new IOException(first.getMessage()));
  }

  final boolean awaitsAdmission() {
    return late != null && late.isPending();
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
    boolean onNetwork = stageAt(null).isOnNetwork();
    if (!onNetwork) {
      countStatus();
    }
    attempt.waitsForDestination(onNetwork);
    attempt.endAsTimedOut();
  }

  /** The server's own status counts, whatever the application's interceptors make of it. */
  private void countStatus() {
    if (!statusCounted && trail.status() != 0) {
      statusCounted = true;
      attempt.answered(trail.status());
    }
  }

  private IOException notToBeResent(IOException exception) {
    if (!provenUnsent && !NestedCalls.isSafe(exchange.method())) {
      Resends.timedOut(exchange, timeout(), exception);
    }
    return exception;
  }

  private @Nullable Attempt retry(long retryAfterNanos) {
    return attempt.retry(Math.max(retryAfterNanos, trail.pauseLeft()), exchange.ownTimeLeft());
  }

  private synchronized Problem timeout() {
    if (timeout == null) {
      timeout = attempt.guard.timedOut(clock.nearestLimit());
    }
    return timeout;
  }

  private boolean mayRepeat() {
    return attempt.hasAttemptsLeft()
        && !exchange.isCancelled()
        && (exchange.isSafeToRepeat() || provenUnsent)
        && !trail.hadSideEffects()
        && exchange.canSendAgain();
  }

  private static boolean isEventStream(@Nullable String contentType) {
    String events = "text/event-stream";
    return contentType != null && contentType.regionMatches(true, 0, events, 0, events.length());
  }
}
