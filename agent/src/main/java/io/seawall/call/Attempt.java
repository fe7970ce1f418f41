package io.seawall.call;

import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Requester;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.TraceNotes;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiter;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.settings.TimeoutSettings;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a call, under its permit. An adapter extends {@link BlockingAttempt} or {@link
 * StreamingAttempt}, and says how to send it, abort it and judge its outcome.
 *
 * @param <R> the client's result
 */
public abstract class Attempt<R> implements Waiter {
  public final Permit permit;
  private @Nullable R result;
  private @Nullable Throwable failure;

  /** Taken before the abort, which moves the client on. */
  private @Nullable WaitPhase phaseAtTimeout;

  Attempt(Permit permit) {
    this.permit = permit;
  }

  /** Stops the work, from any thread and without waiting. */
  protected abstract void abort(boolean timedOut);

  /** Whether its failure is transient, and the call is safe to send again. */
  protected abstract boolean mayRepeat();

  /** How long the destination wants no further attempt, or 0. */
  protected long retryAfterNanos() {
    return 0;
  }

  /** How long it may keep the application waiting, or {@code NONE}. */
  protected long allowanceNanos() {
    return permit.timed().allowanceNanos();
  }

  /** The timeout that sets {@link #allowanceNanos}. */
  protected TimeoutKind timeoutKind() {
    return permit.timed().timeoutKind();
  }

  /** Whether OpenTelemetry's agent sees it as a request of its own, and so gives it a span. */
  protected boolean getsASpan() {
    return false;
  }

  /** Whether it waits for its turn in the client. The watchdog asks, so this takes no lock. */
  protected boolean isQueued() {
    return false;
  }

  /** Stands in for {@link #abort} in observe mode: does only what the client's own cancel does. */
  protected void passOnCancel() {
    abort(false);
  }

  @Override
  public long waitingSince() {
    return permit.hasEnded() ? NOT_WAITING : permit.callStart;
  }

  @Override
  public final Guard waitsUnder() {
    return permit.guard;
  }

  @Override
  public @Nullable WaitPhase phase() {
    return WaitPhase.ANSWER;
  }

  @Override
  public final Requester requester() {
    return permit.requester();
  }

  /** Counts and logs a timeout of this attempt. */
  public final Problem timedOut(TimeoutKind kind) {
    noteTimeout();
    WaitPhase known = phaseAtTimeout;
    return permit.timed().guard.timedOut(kind, known != null ? known : phase(), requester());
  }

  /** A timeout within it has been counted, such as that of a connect. */
  public final void noteTimeout() {
    permit.noteTimeout();
  }

  /** Stops the work for the application, which no longer wants it. */
  public final void cancel() {
    if (permit.guard.enforces()) {
      abort(false);
    } else {
      passOnCancel();
    }
  }

  public final @Nullable R result() {
    return result;
  }

  public final @Nullable Throwable failure() {
    return failure;
  }

  /**
   * Hides this thread's waits on sockets from its listener, if a timeout of this attempt will end
   * them. Returns the listener, to be put back in a {@code finally}.
   */
  public final @Nullable Object claimSocketWaits(ThreadContext context) {
    Object listener = context.socketListener();
    if (listener != null && permit.guard.enforces() && isUnderATimeout()) {
      context.swapSocketListener(null);
    }
    return listener;
  }

  boolean isUnderATimeout() {
    return allowanceNanos() != TimeoutSettings.NONE;
  }

  /** Sends it under the clock. Now or later, it gets a result or a failure. */
  abstract void start();

  /** Fails it in the place of {@link #start}. */
  abstract void failed(Throwable thrown);

  /** Its time has run out under a policy that is enforced. */
  void expire() {
    abort(true);
  }

  /** In observe mode the attempt goes on, and only the permit's shadow times out. */
  final void clockRang(boolean idle) {
    Permit timed = permit.timed();
    if (permit.guard.enforces()) {
      notePhase();
      expire();
    } else if (!timed.hasEnded()) {
      timedOut(idle ? TimeoutKind.IDLE : timeoutKind());
      timed.endAsTimedOut(wasFlowing());
    }
  }

  private void notePhase() {
    try {
      phaseAtTimeout = phaseAtTimeout != null ? phaseAtTimeout : phase();
    } catch (OutOfMemoryError unknown) {
      // The caller must be freed all the same.
    }
  }

  /** The thread that waits for more of it outside the engine, as in a read of its body. */
  @Nullable Thread reader() {
    return null;
  }

  /** Gives it a span if it is one of several that would share one. */
  void addToTrace(Trace trace, boolean isRetried) {
    if ((isRetried || permit.isRetry()) && !getsASpan()) {
      TraceNotes.attempt(trace, permit, isRetried || failure != null || permit.hadAnErrorReply());
    }
  }

  /** Whether a body was still moving at the timeout. */
  boolean wasFlowing() {
    return false;
  }

  /** Whether the client may still be busy with it although it has failed by our timeout. */
  boolean wasCutOff() {
    return false;
  }

  /** Whether it is running although its permit has yet to be acquired. */
  boolean awaitsAdmission() {
    return false;
  }

  /** The permit for a retry that was decided before the result was complete. Given once. */
  @Nullable Permit takeReservedRetry() {
    return null;
  }

  /** Ends its permit after a fault of the agent's. The application may yet get its result. */
  void release() {
    permit.end(Outcome.IGNORED);
  }

  /** Gives back all that it holds, since the application will not see its outcome. */
  void drop() {
    permit.end(Outcome.IGNORED);
  }

  final void setOutcome(@Nullable R value, @Nullable Throwable thrown) {
    result = value;
    failure = thrown;
  }
}
