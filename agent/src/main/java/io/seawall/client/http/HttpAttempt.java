package io.seawall.client.http;

import static io.seawall.client.http.StatusReplies.FIRST_ERROR;
import static io.seawall.client.http.StatusReplies.FIRST_SERVER_ERROR;

import io.seawall.call.StreamingAttempt;
import io.seawall.client.Causes;
import io.seawall.client.socket.Dialer;
import io.seawall.client.socket.Habit;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.WaitPhase;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.settings.RetrySettings;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Judges one sending of an HTTP request: whether the destination is to blame, and whether it may be
 * repeated or replaced by the fallback. Each client's subclass sends it, aborts it, and reports to
 * its {@link Trail} how far it gets.
 *
 * @param <R> the client's response
 */
public abstract class HttpAttempt<R> extends StreamingAttempt<R> implements Dialer.Owner {
  protected static final int SWITCHING_PROTOCOLS = 101;
  static final String IO_ERROR = "io error";

  public final Trail trail;

  /** Null if the policy names none. */
  public final @Nullable DeadlineHeader deadline;

  /** Null in observe mode. The client's adapter gives it to the thread that connects. */
  public final @Nullable Dialer dialer;

  private final HttpCall<R> call;
  private final AtomicBoolean bodyTimeoutThrown = new AtomicBoolean();
  private volatile boolean givenToHandler;
  private boolean hasHeaders;
  private volatile boolean statusCounted;
  private volatile boolean provenUnsent;
  private volatile @Nullable Throwable stall;

  /** The error status that the server sent and the application would get, or 0. */
  private volatile int errorStatus;

  private boolean failureIsTransient;
  private @Nullable String fallbackForFailure;
  private @Nullable Problem connectTimeout;

  protected HttpAttempt(HttpCall<R> call, Permit permit) {
    super(call, permit);
    this.call = call;
    trail = new Trail(this, call);
    dialer = Dialer.under(permit.guard, this);
    String header = permit.guard.policy.deadlineHeader;
    deadline = header == null ? null : new DeadlineHeader(header, this);
  }

  /** Whether the failure proves that no byte of the request has reached a server. */
  protected abstract boolean isCertainlyUnsent(Throwable failure);

  /** Readies the response for the application, with its body under this attempt's clock. */
  protected abstract CompletableFuture<R> handOver(R wanted);

  /** Where it was when it failed with this, or when its time ran out if that is null. */
  protected Stage stageAt(@Nullable Throwable thrown) {
    return trail.stage();
  }

  /** What {@link Stage#QUEUED} means in this client. */
  protected WaitPhase phaseWhenQueued() {
    return WaitPhase.POOL;
  }

  /** For a client whose hooks do not show where {@link Stage#CONNECTING} ends. */
  protected boolean hasConnected() {
    return false;
  }

  @Override
  public final @Nullable WaitPhase phase() {
    if (hasHeaders) {
      return WaitPhase.BODY;
    }
    Stage stage = trail.stage();
    if (stage == Stage.CONNECTING && !hasConnected()) {
      return Dialer.phaseOf(dialer);
    }
    return stage == Stage.QUEUED
        ? phaseWhenQueued()
        : stage.isOnNetwork() ? WaitPhase.ANSWER : null;
  }

  /** Whether this failure is that of a look-up or a connect. */
  protected boolean failedToConnect(Throwable thrown) {
    return stageAt(thrown) == Stage.CONNECTING;
  }

  /** This one is safe for any client. */
  @Override
  public Habit habit() {
    return Habit.GIVES_UP;
  }

  /** The first step of an abort, since no client's own ends a name look-up. */
  protected final void stopDialing() {
    if (dialer != null) {
      dialer.stop();
    }
  }

  /** The client is about to turn to this host. This throws if a late admission rejects that. */
  public final void reachesFor(Destination host) throws Throwable {
    boolean isDestination = trail.visit(host);
    requireAdmission(isDestination);
    if (!isDestination) {
      trail.leavesDestination();
    }
  }

  /** {@link #reachesFor} in a client that is never admitted late. */
  protected final void headsFor(Destination host) {
    if (!trail.visit(host)) {
      trail.leavesDestination();
    }
  }

  /** The response's headers have come. Returns whether it is held back, for a retry or fallback. */
  protected final boolean answered(
      int status, @Nullable String contentType, boolean hasLength, List<String> retryAfter) {
    hasHeaders = true;
    nextStage();
    if (trail.isBroken()) {
      // A cache or an interceptor has covered up the failure.
      permit.end(trail.stage().isOnNetwork() ? Outcome.FAILURE : Outcome.IGNORED);
    } else if (trail.status() == 0) {
      permit.end(Outcome.IGNORED);
    } else {
      countStatus();
      trail.enter(Stage.EXCHANGING);
    }
    // An error that a cache or an interceptor made up is neither retried nor replaced.
    errorStatus = !trail.isBroken() && trail.status() >= FIRST_ERROR ? status : 0;
    if (status == SWITCHING_PROTOCOLS || Streams.include(contentType, hasLength)) {
      streams();
    }
    RetrySettings retry = permit.guard.policy.retry;
    boolean retried =
        retry != null
            && retry.statuses.contains(errorStatus)
            && isSafeToRepeat()
            && reserveRetry(RetryAfter.nanos(retryAfter, System.currentTimeMillis()));
    boolean held = retried || (errorStatus >= FIRST_SERVER_ERROR && call.hasFallback());
    givenToHandler = !held && call.hasBodyHandler();
    // Read last: a timeout that missed the line above may give the handler another response.
    return held || hasTimedOut();
  }

  @Override
  public final void received() {
    stall = null;
    super.received();
  }

  /**
   * The body is over: read to its end or closed, or broken by {@code breakage}. Returns false if
   * the time ran out first, in which case the application must get {@link #timeoutException}.
   */
  public final boolean bodyEnded(@Nullable Throwable breakage) {
    return end(breakage != null ? breakage : stall);
  }

  public final IOException timeoutException() {
    return notToBeResent(call.timeoutException(timeout()), timeout());
  }

  /**
   * For a read or write of a body. Only the first gets the timeout's type, which on a socket means
   * that a later one may succeed, and so would keep a patient caller spinning.
   */
  public final IOException timeoutInBody() {
    IOException first = timeoutException();
    return bodyTimeoutThrown.compareAndSet(false, true)
        ? first
        : notToBeResent(new IOException(first.getMessage()), timeout());
  }

  @Override
  protected final Throwable timeoutFailure() {
    return call.asThrown(timeoutException());
  }

  @Override
  protected final Outcome judge(@Nullable Throwable failure) {
    if (failure == null) {
      return statusCounted ? Outcome.SUCCESS : Outcome.IGNORED;
    }
    if (!stageAt(failure).isOnNetwork()) {
      countStatus();
      return Outcome.IGNORED;
    }
    if (permit.guard.policy.fallback != null && Causes.includeABadCertificate(failure)) {
      // Kept from the breaker, whose rejections would get the fallback and so hide it.
      permit.settle(Outcome.IGNORED);
    }
    boolean blamed = Failures.blamesDestination(failure) && !call.wasCancelledBy(failure);
    return blamed ? Outcome.FAILURE : Outcome.IGNORED;
  }

  @Override
  protected final boolean judgeTimeout() {
    boolean onNetwork = stageAt(null).isOnNetwork();
    if (!onNetwork) {
      countStatus();
    }
    return onNetwork;
  }

  @Override
  protected final void noteFailure(Throwable thrown) {
    provenUnsent = isCertainlyUnsent(thrown);
    Problem ranOut = dialer == null ? null : dialer.timeout();
    if (ranOut != null && failedToConnect(thrown) && isNetworkError(thrown)) {
      connectTimeout = ranOut;
    }
    stopDialing();
    Problem rejection = call.isCancelled() ? null : lateRejection();
    if (rejection != null) {
      fallbackForFailure = rejection.reason.word;
      return;
    }
    boolean timedOut = hasTimedOut();
    // A handler that has had part of one response cannot be given another.
    if (!givenToHandler && (timedOut || isNetworkError(thrown))) {
      fallbackForFailure =
          timedOut || connectTimeout != null ? Problem.Reason.TIMEOUT.word : IO_ERROR;
      failureIsTransient = timedOut || Failures.blamesDestination(thrown);
    }
  }

  /** Clients wrap a connect timeout in exceptions of their own, or hide it. */
  @Override
  protected final Throwable failureFor(Throwable thrown) {
    return connectTimeout == null
        ? thrown
        : call.asThrown(
            notToBeResent(call.connectTimeoutException(connectTimeout), connectTimeout));
  }

  @Override
  protected final boolean mayRepeat() {
    return failureIsTransient && isSafeToRepeat();
  }

  @Override
  protected final long retryAfterNanos() {
    return trail.pauseLeft();
  }

  /**
   * A read has met the application's own timeout. It may read on, so that is a failure only if it
   * gives up. Returns false if our time has run out too.
   */
  final boolean stalled(SocketTimeoutException callersTimeout) {
    stall = callersTimeout;
    return !hasTimedOut();
  }

  /** Why the fallback may stand in for its outcome, or null if it may not. */
  final @Nullable String fallbackReason() {
    if (failure() != null) {
      return fallbackForFailure;
    }
    return errorStatus >= FIRST_SERVER_ERROR ? "status " + errorStatus : null;
  }

  /** Null if it has no response yet, or has failed. */
  @Nullable CompletableFuture<R> handOver() {
    R response = result();
    return response == null || isSuspended() ? null : handOver(response);
  }

  /** Frees its response, and counts that as if the application had closed it. */
  final void closeUnread() {
    bodyEnded(null);
    drop();
  }

  private boolean isNetworkError(Throwable thrown) {
    return stageAt(thrown) != Stage.LOCAL
        && Failures.isIoError(thrown)
        && !call.wasCancelledBy(thrown)
        && !Causes.includeABadCertificate(thrown);
  }

  private boolean isSafeToRepeat() {
    return (call.isIdempotent() || provenUnsent) && !trail.hadSideEffects() && call.canSendAgain();
  }

  /** The server's own status counts, whatever the application's interceptors make of it. */
  private void countStatus() {
    if (!statusCounted && trail.status() != 0) {
      statusCounted = true;
      permit.answered(StatusReplies.of(trail.status(), permit.guard.written));
    }
  }

  private IOException notToBeResent(IOException exception, Problem timeout) {
    if (!provenUnsent && !HttpThread.isSafe(call.method())) {
      Resends.timedOut(call, timeout, exception);
    }
    return exception;
  }
}
