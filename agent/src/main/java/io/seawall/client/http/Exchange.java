package io.seawall.client.http;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Count;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.policy.Mode;
import io.seawall.policy.settings.FallbackSettings;
import io.seawall.policy.settings.RetrySettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP call by the application, over all its tries. A response that is to be retried stays open
 * until the retry is admitted, so that a refusal still leaves the last real response to give.
 *
 * @param <R> the client's response
 */
public abstract class Exchange<R> {
  protected final Guard guard;
  private final Thread caller = Thread.currentThread();
  private final Target target;

  /** Only until the adapter returns. */
  private @Nullable Invocation invocation;

  private @Nullable AsyncSteps<R> async;
  private volatile @Nullable Attempt latest;
  private volatile @Nullable Try<R> current;
  private volatile boolean cancelled;
  private volatile boolean hasUsedClient;
  private volatile boolean hasWaited;
  private volatile @Nullable Attempt admittedLate;

  protected Exchange(Guard guard, Invocation invocation) {
    this.guard = guard;
    this.invocation = invocation;
    target = invocation.target();
  }

  protected abstract String method();

  protected abstract String path();

  /** The values of one of the request's headers, joined by commas. */
  protected abstract @Nullable String header(String name);

  /** Whether the request can go out again, byte for byte. */
  protected abstract boolean canSendAgain();

  /** {@code first} is whether no earlier try has gone to the client. */
  protected abstract Try<R> newTry(Attempt attempt, boolean first);

  /** Makes an ordinary response of this client. */
  protected abstract CompletableFuture<R> respond(Canned response);

  /** What the client throws when the application cancels. */
  protected abstract Throwable cancellation();

  /** What the client throws when its caller is interrupted. */
  protected Throwable interruption(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }

  protected IOException timeoutException(Problem timeout) {
    return new SocketTimeoutException(timeout.message());
  }

  /** Gives an exception of ours the wrapping that the client's own would have. */
  protected Throwable asThrown(IOException exception) {
    return exception;
  }

  /** Whether the application's code gets the body before the call returns. */
  protected boolean hasBodyHandler() {
    return false;
  }

  /**
   * Whether the client may answer without the network. Its tries then call {@link Try#reachesFor}.
   */
  protected boolean mayUseCache() {
    return false;
  }

  /** Whether it has interceptors, which may have a cache of their own for an outage. */
  protected boolean hasInterceptors() {
    return false;
  }

  /** The call goes on in threads of ours, out of its client's sight, until it is answered. */
  protected void leavesClient() {}

  protected static @Nullable String joined(List<String> values) {
    return values.isEmpty() ? null : String.join(",", values);
  }

  /** What is left of the application's own timeout, which spans all tries, or {@code NONE}. */
  protected long ownTimeLeft() {
    return NONE;
  }

  /** What the client throws when that has run out. */
  protected IOException ownTimeout() {
    return new InterruptedIOException("timeout");
  }

  /** Whether we have kept it from the client, for a permit or a pause. */
  protected final boolean hasWaited() {
    return hasWaited;
  }

  /** Whether the failure only echoes the application's cancel. */
  protected boolean wasCancelledBy(Throwable failure) {
    return cancelled;
  }

  /** Whether the policy says that the server may see this request twice. */
  protected boolean isSafeToRepeat() {
    return hasListedMethod() || idempotencyKey() != null;
  }

  final boolean hasListedMethod() {
    RetrySettings retry = guard.policy.retry;
    return retry != null && retry.methods.contains(method());
  }

  final @Nullable String idempotencyKey() {
    RetrySettings retry = guard.policy.retry;
    return retry == null || retry.idempotencyHeader == null
        ? null
        : header(retry.idempotencyHeader);
  }

  /** Makes the call on this thread. */
  public final R call() throws Throwable {
    return drive(null);
  }

  /** Takes the next step of a call whose try is suspended. */
  protected final R resume(Invocation step) throws Throwable {
    invocation = step;
    return drive(requireNonNull(current));
  }

  private R drive(@Nullable Try<R> suspended) throws Throwable {
    try {
      Problem refusal = null;
      Attempt attempt = suspended == null ? guard.begin(Role.CALL) : suspended.resume().next();
      while (attempt != null) {
        refusal = admit(attempt).get();
        attempt = refusal == null ? run(attempt).next() : null;
      }
      return outcome(refusal).get();
    } catch (ExecutionException e) {
      throw passOn(e.getCause() != null ? e.getCause() : e);
    } catch (InterruptedException e) {
      giveUp();
      throw interruption(e);
    } catch (RuntimeException | Error fault) {
      releaseAfterFault();
      throw fault;
    } finally {
      invocation = null;
    }
  }

  /** Starts the call. {@code done} gets the response or the failure, once, on another thread. */
  public final void enqueue(BiConsumer<@Nullable R, @Nullable Throwable> done) {
    async = new AsyncSteps<>(this, done);
    try {
      async.admit(guard.begin(Role.CALL), true);
    } catch (RuntimeException | Error fault) {
      // The real method threw, or we failed and it is about to run unprotected.
      async.silence();
      releaseAfterFault();
      throw fault;
    } finally {
      invocation = null;
    }
  }

  /** The application has cancelled: ends a pause or a wait for a permit, and aborts the try. */
  public final void cancel() {
    withdraw();
    Try<R> running = current;
    if (running != null) {
      running.abort(false);
    }
  }

  /** {@link #cancel} where the client itself ends the try that is running. */
  public final void withdraw() {
    cancelled = true;
    Attempt attempt = latest;
    Try<R> running = current;
    if (attempt != null
        && (running == null || running.attempt != attempt || running.awaitsAdmission())) {
      attempt.end(Outcome.IGNORED);
    }
  }

  public final boolean isCancelled() {
    return cancelled;
  }

  /** Whether it waits for a permit or a retry where its client does not know of it. */
  public final boolean isHeld() {
    Try<R> running = current;
    return running == null || running.attempt != latest;
  }

  /** Whether the call is only measured, so that all must happen as without the agent. */
  public final boolean isObserved() {
    return guard.policy.mode == Mode.OBSERVE;
  }

  /** Its client takes the connection from the response, which must therefore be a real one. */
  public final boolean isWebSocket() {
    return header("Sec-WebSocket-Key") != null;
  }

  public final boolean isAsynchronous() {
    return async != null;
  }

  /** Runs the client's real method. */
  public final @Nullable Object callClient(Object receiver, Object... arguments) throws Throwable {
    Invocation own = isOnCallersStack() ? invocation : null;
    return own != null ? own.proceed(receiver, arguments) : target.invoke(receiver, arguments);
  }

  final boolean blocksThisThread() {
    return async == null && Thread.currentThread().equals(caller);
  }

  /** Whether an exception thrown now would reach the application directly. */
  public final boolean isOnCallersStack() {
    return Thread.currentThread().equals(caller) && invocation != null;
  }

  final CompletableFuture<@Nullable Problem> admit(Attempt attempt) {
    Problem repeated = latest == null ? Resends.timeoutRepeatedBy(this) : null;
    if (repeated != null) {
      attempt.end(Outcome.IGNORED);
      return CompletableFuture.completedFuture(repeated);
    }
    boolean late = latest == null && LateAdmission.suits(this);
    admittedLate = late ? attempt : null;
    CompletableFuture<@Nullable Problem> verdict =
        late ? CompletableFuture.completedFuture(null) : attempt.admit();
    latest = attempt;
    if (cancelled) {
      attempt.end(Outcome.IGNORED);
    }
    if (!verdict.isDone()) {
      hasWaited = true;
      OwnTimeout.bound(attempt, verdict, ownTimeLeft());
    }
    return verdict;
  }

  final boolean admitsLate(Attempt attempt) {
    return attempt.equals(admittedLate);
  }

  final Try<R> run(Attempt admitted) {
    Try<R> previous = current;
    if (previous != null) {
      previous.drop();
    }
    Problem injected = admitted.injected();
    Try<R> next;
    if (injected != null) {
      next = new InjectedTry<>(this, admitted, injected);
    } else {
      next = newTry(admitted, !hasUsedClient);
      hasUsedClient = true;
    }
    current = next;
    if (cancelled) {
      next.failed(cancellation());
    } else {
      next.start();
    }
    return next;
  }

  final void finished(Try<R> done) {
    if (async != null) {
      async.after(done);
    }
  }

  /** What the application gets when no further try will run. */
  final CompletableFuture<R> outcome(@Nullable Problem refusal) {
    Try<R> last = current;
    if (refusal != null && cancelled) {
      giveUp();
      return failedWith(cancellation());
    }
    if (last == null && requireNonNull(refusal).reason == Problem.Reason.CANCELLED) {
      return failedWith(asThrown(ownTimeout()));
    }
    String setback = last != null ? last.setback() : requireNonNull(refusal).reason.word;
    if (setback != null && hasFallback()) {
      return fallBack(setback, last);
    }
    return last != null ? last.outcome() : failedWith(exceptionFor(requireNonNull(refusal)));
  }

  final boolean hasFallback() {
    FallbackSettings fallback = guard.policy.fallback;
    return fallback != null && fallback.methods.contains(method()) && !isWebSocket();
  }

  final Throwable exceptionFor(Problem problem) {
    return asThrown(problem.isTimeout() ? timeoutException(problem) : Failures.refusal(problem));
  }

  final void giveUp() {
    releaseAfterFault();
    Try<R> last = current;
    if (last != null) {
      last.abort(false);
      last.drop();
    }
  }

  static <T> CompletableFuture<T> failedWith(Throwable failure) {
    CompletableFuture<T> future = new CompletableFuture<>();
    // Wrapped, since get() would throw a bare CancellationException as if it were our own fault.
    future.completeExceptionally(new Thrown(failure));
    return future;
  }

  private CompletableFuture<R> fallBack(String reason, @Nullable Try<R> replaced) {
    if (replaced != null) {
      // Counted as if the application had closed the response.
      replaced.bodyEnded(null);
      replaced.drop();
    }
    guard.count(Count.FALLBACKS);
    return respond(Canned.fallback(requireNonNull(guard.policy.fallback), reason, method()));
  }

  /** Leaves a response open, since the application may yet get it as it is. */
  private void releaseAfterFault() {
    Try<R> last = current;
    if (last != null) {
      last.abandonRetry();
      last.bodyEnded(new IllegalStateException());
    }
    Attempt attempt = latest;
    if (attempt != null) {
      attempt.end(Outcome.IGNORED);
    }
  }

  private Throwable passOn(Throwable failure) {
    Throwable thrown = Thrown.unwrap(failure);
    return invocation != null ? invocation.deliberate(thrown) : thrown;
  }
}
