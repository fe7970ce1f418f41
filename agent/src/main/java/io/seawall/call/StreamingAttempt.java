package io.seawall.call;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.TimeoutKind;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that reports its result when it has one, on any thread, and may go on after that while
 * the application reads a body. Its timeout is final: a result that comes later is discarded.
 *
 * @param <R> the client's result
 */
public abstract class StreamingAttempt<R> extends Attempt<R> {
  private final Call<R> call;
  private final Clock clock;
  private final @Nullable LateAdmission late;
  private final AtomicBoolean awaitsResult = new AtomicBoolean(true);
  private volatile boolean isStream;
  private volatile boolean bodyComplete;
  private boolean suspended;
  private boolean finished;
  private @Nullable Permit reservedRetry;
  private @Nullable Problem timeout;
  private @Nullable Thread reader;

  protected StreamingAttempt(Call<R> call, Permit permit) {
    super(permit);
    this.call = call;
    clock = new Clock(permit.guard.watchdog);
    late = call.isAdmittedLate() ? new LateAdmission(call, this) : null;
  }

  /** Sends it. Now or later it calls {@link #returned}, {@link #failed} or {@link #suspend}. */
  protected abstract void send();

  /** What an end in time says about the destination. {@code failure} is null for a clean end. */
  protected abstract Outcome judge(@Nullable Throwable failure);

  /** Whether it was the destination that it was waiting for when its time ran out. */
  protected abstract boolean judgeTimeout();

  /** Told once, before {@link #mayRepeat} is asked, what the client threw in place of a result. */
  protected abstract void noteFailure(Throwable thrown);

  /** What the application gets for that, if the time had not run out. */
  protected Throwable failureFor(Throwable thrown) {
    return thrown;
  }

  /** What the application gets for {@link #timeout}. */
  protected abstract Throwable timeoutFailure();

  /** Frees a result that the application will never see. */
  protected abstract void discard(R unwanted);

  protected final void returned(@Nullable R received) {
    endWaitForResult();
    boolean tooLate = hasTimedOut() && !bodyComplete;
    if (!tooLate && claimOutcome()) {
      setOutcome(received, null);
      try {
        call.attemptEnded();
      } catch (OutOfMemoryError exhausted) {
        call.ranOutOfMemory(exhausted);
        throw exhausted;
      }
      return;
    }
    if (received != null) {
      discard(received);
    }
    if (tooLate) {
      failed(timeoutFailure());
    }
  }

  @Override
  protected final void failed(Throwable thrown) {
    if (!claimOutcome()) {
      return;
    }
    try {
      boolean inTime = end(thrown);
      noteFailure(thrown);
      setOutcome(null, inTime ? failureFor(thrown) : timeoutFailure());
      call.attemptEnded();
    } catch (OutOfMemoryError exhausted) {
      call.ranOutOfMemory(exhausted);
      throw exhausted;
    }
  }

  /**
   * Asks for a retry after an answer such as a 503, before its body goes anywhere. Returns whether
   * there will be one. The result is kept until the retry is admitted, so that a rejection still
   * leaves the application the last real answer.
   */
  protected final synchronized boolean reserveRetry(long retryAfterNanos) {
    if (!finished && call.mayRetry(this)) {
      permit.settle(Outcome.DECLINED);
      reservedRetry = call.retryOf(this, retryAfterNanos);
    }
    return reservedRetry != null;
  }

  /**
   * Ends one step of a blocking call that takes several, as {@code HttpURLConnection}'s do. The
   * application gets {@code soFar}, and {@link Call#resume} calls {@link #send} again.
   */
  protected final void suspend(R soFar) {
    suspended = true;
    setOutcome(soFar, null);
    endStep();
  }

  protected final boolean isSuspended() {
    return suspended;
  }

  /** {@link #endWait} between two steps, where the attempt stays in the bulkhead for a moment. */
  protected final void endStep() {
    clock.endStep();
  }

  /** The answer is meant to go on, so only the idle timeout is left. */
  protected final void streams() {
    isStream = true;
    clock.liftAllowance();
    permit.streams();
  }

  /**
   * The client is about to use the network. This throws if a {@link LateAdmission} rejects that.
   */
  protected final void requireAdmission(boolean forDestination) throws Throwable {
    if (late != null) {
      late.require(forDestination);
    }
  }

  /** {@link #requireAdmission} does not block once this is done, or if it is null. */
  protected final @Nullable CompletableFuture<@Nullable Problem> askForAdmission() {
    return late == null ? null : late.ask();
  }

  protected final @Nullable Problem lateRejection() {
    return late == null ? null : late.rejection();
  }

  /** From here on, only waits for the body count. */
  public final void endWaitForResult() {
    if (awaitsResult.compareAndSet(true, false)) {
      clock.endWait();
    }
  }

  /** The application starts to wait, as in a read of the body. Returns false after the timeout. */
  public final boolean beginWait() {
    if (reader != Thread.currentThread()) {
      reader = Thread.currentThread();
    }
    clock.beginWait();
    return !hasTimedOut();
  }

  /** The same where no thread blocks, as when a subscriber asks for more. */
  public final void beginWaitForCallback() {
    clock.beginWait();
  }

  /** A stream may well be silent. */
  @Override
  public final long waitingSince() {
    return isStream ? NOT_WAITING : clock.applicationWaitingSince();
  }

  @Override
  final @Nullable Thread reader() {
    Thread latest = reader;
    return latest == null
            || latest == Thread.currentThread()
            || clock.applicationWaitingSince() != NOT_WAITING
        ? latest
        : null;
  }

  /** Returns false after the timeout. */
  public final boolean endWait() {
    clock.endWait();
    return !hasTimedOut();
  }

  /** Whether anything depends on {@link #progress}. */
  public final boolean watchesProgress() {
    return permit.guard.policy.watchesProgress();
  }

  /** Part of the request has gone out. */
  public final void progress() {
    clock.progress();
  }

  /** It has left the client's queue, or got its headers. */
  public final void nextStage() {
    clock.nextStage();
  }

  /** Part of the body has come in. */
  public void received() {
    clock.progress();
    if (isStream) {
      permit.settle(Outcome.SUCCESS);
    }
  }

  /** What a server may be told remains of the allowance during a wait, or {@code NONE}. */
  public final long nanosLeft() {
    return clock.firmAllowanceLeft();
  }

  /** How long until the first of its timeouts runs out during a wait, or {@code NONE}. */
  public final long nanosToTimeout() {
    return clock.timeToRing();
  }

  public final boolean hasTimedOut() {
    return clock.hasRung() && permit.guard.enforces();
  }

  /**
   * The attempt is over, with its body read to the end or closed, or broken by {@code failure}.
   * Returns false if the time ran out first, and then the application must get the timeout.
   */
  protected final boolean end(@Nullable Throwable failure) {
    long waited = clock.stop();
    if (hasTimedOut()) {
      endAsTimedOut();
      return false;
    }
    if (failure == null) {
      bodyComplete = true;
    }
    permit.end(judge(failure), failure == null ? waited : NONE);
    return true;
  }

  /** Counts and logs the timeout, once. */
  protected final Problem timeout() {
    Problem counted = countTimeout();
    call.flushTrace();
    return counted;
  }

  private synchronized Problem countTimeout() {
    endAsTimedOut();
    if (timeout == null) {
      timeout = timedOut(clock.rangForIdle() ? TimeoutKind.IDLE : permit.timeoutKind());
    }
    return timeout;
  }

  /** Frees its result, for which the application gets something else. */
  @Override
  protected final void drop() {
    clock.stop();
    permit.end(Outcome.IGNORED);
    R unwanted = result();
    setOutcome(null, failure());
    if (unwanted != null && !suspended) {
      discard(unwanted);
    }
  }

  @Override
  final void start() {
    startClock();
    sendFromThisThread();
  }

  final void startClock() {
    clock.start(this);
  }

  /** Holds the clock until {@link #startClock}. Returns false after the timeout. */
  final boolean holdClock() {
    clock.hold();
    return !hasTimedOut();
  }

  final void resume() {
    suspended = false;
    setOutcome(null, null);
    clock.beginWait();
    sendFromThisThread();
  }

  private void sendFromThisThread() {
    ThreadContext thread = ThreadContext.current();
    Object listener = claimSocketWaits(thread);
    try {
      send();
    } finally {
      thread.swapSocketListener(listener);
    }
  }

  @Override
  final boolean isUnderATimeout() {
    return clock.timeToRing() != TimeoutSettings.NONE;
  }

  @Override
  final void expire() {
    try {
      endAsTimedOut();
      abort(true);
    } finally {
      // A name look-up or the client's own queue may hold up its answer, so do not wait for it.
      if (call.isAsynchronous()) {
        failed(timeoutFailure());
      }
    }
  }

  @Override
  final void addToTrace(Trace trace, boolean isRetried) {
    if (!suspended) {
      super.addToTrace(trace, isRetried);
    }
  }

  @Override
  final boolean wasFlowing() {
    return clock.wasFlowing();
  }

  @Override
  final boolean wasCutOff() {
    return hasTimedOut();
  }

  @Override
  final boolean awaitsAdmission() {
    return late != null && late.isPending();
  }

  @Override
  final synchronized @Nullable Permit takeReservedRetry() {
    Permit taken = reservedRetry;
    reservedRetry = null;
    return taken;
  }

  @Override
  final void release() {
    end(new IllegalStateException());
  }

  /** Returns whether this is the first outcome, of the client's and the timeout's. */
  private synchronized boolean claimOutcome() {
    boolean first = !finished;
    finished = true;
    return first;
  }

  /** Locked, so that the breaker knows before the application does, whichever thread is first. */
  private synchronized void endAsTimedOut() {
    permit.waitsForDestination(judgeTimeout());
    permit.endAsTimedOut(wasFlowing());
  }
}
