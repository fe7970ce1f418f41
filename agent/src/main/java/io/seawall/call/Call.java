package io.seawall.call;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Requester;
import io.seawall.guard.Role;
import io.seawall.jvm.trace.Trace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One call by the application, over all its attempts. This is the engine: {@link #advance} is the
 * only retry loop, for every protocol, blocking or not. An adapter extends it, and answers the
 * questions in {@link Remote}.
 *
 * @param <R> the client's result
 */
public abstract class Call<R> extends Remote<R> implements Requester {
  private enum Step {
    ADMIT,
    SEND,
    RESUME,
    DECIDE,
    FINISH,
    /** An asynchronous call is left to the thread that has its next news. */
    LEAVE
  }

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Call, Permit> PERMIT =
      AtomicReferenceFieldUpdater.newUpdater(Call.class, Permit.class, "permit");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Call, Attempt> ATTEMPT =
      AtomicReferenceFieldUpdater.newUpdater(Call.class, Attempt.class, "attempt");

  public final Guard guard;

  /** An Object, since the updaters above load the type of every field. */
  private final @Nullable Object trace = Guard.IS_TRACED ? Trace.current() : null;

  private @Nullable AsyncCaller<R> async;

  /** The latest. While a retry waits for it, {@link #attempt} is still the one before. */
  private volatile @Nullable Permit permit;

  private volatile @Nullable Attempt<R> attempt;
  private @Nullable Problem rejection;
  private volatile boolean cancelled;
  private boolean hasWaited;
  private boolean admittedLate;

  /** The thread that is inside the call. Others read it only to describe the call. */
  private @Nullable Thread inside;

  private @Nullable String site;

  protected Call(Guard guard) {
    this.guard = guard;
  }

  /** Stands in for {@link #newAttempt} when the fault section fails an attempt. */
  protected Attempt<R> injectedAttempt(Permit granted, Problem fault) {
    return new InjectedAttempt<>(this, granted, fault);
  }

  /** Makes the call on this thread. */
  protected final @Nullable R run(Role role, @Nullable Deadline deadline) throws Throwable {
    return block(Step.ADMIT, guard.begin(role, deadline, this));
  }

  /** Takes the next step of a call whose attempt is suspended. */
  protected final @Nullable R resume() throws Throwable {
    return block(Step.RESUME, null);
  }

  /** Starts the call. The callback gets the result or the failure, once. */
  protected final void start(
      @Nullable Deadline deadline, BiConsumer<@Nullable R, @Nullable Throwable> callback) {
    start(Role.CALL, deadline, callback);
  }

  protected final void start(
      Role role,
      @Nullable Deadline deadline,
      BiConsumer<@Nullable R, @Nullable Throwable> callback) {
    async = new AsyncCaller<>(this, callback);
    inside = Thread.currentThread();
    try {
      guard.nameIfQuiet(this);
      advanceWithoutWaiting(Step.ADMIT, guard.begin(role, deadline, this));
    } catch (RuntimeException | Error fault) {
      // The real method threw, or we failed and it is about to run unprotected.
      async.silence();
      release();
      throw fault;
    } finally {
      inside = null;
    }
  }

  /**
   * The application has cancelled: ends a backoff or a wait for a permit, and stops the attempt.
   */
  public final void cancel() {
    withdraw();
    Attempt<R> running = attempt;
    if (running != null) {
      running.cancel();
    }
  }

  /** {@link #cancel} where the client itself ends the attempt that is in flight. */
  public final void withdraw() {
    cancelled = true;
    Permit latest = permit;
    Attempt<R> running = attempt;
    if (latest != null
        && (running == null || running.permit != latest || running.awaitsAdmission())) {
      latest.end(Outcome.IGNORED);
    }
  }

  public final boolean isCancelled() {
    return cancelled;
  }

  /** Whether it waits for a permit or a backoff now. */
  public final boolean isHeld() {
    Attempt<R> running = attempt;
    return running == null || running.permit != permit;
  }

  @Override
  public @Nullable Thread blockedThread() {
    Thread thread = inside;
    Attempt<R> running = attempt;
    return thread != null || running == null ? thread : running.reader();
  }

  /** What is further in works for the call, such as a driver that is not known by name. */
  @Override
  public List<String> callersAmong(List<String> frames) {
    int engine = inside == null ? 0 : frames.indexOf(Call.class.getName());
    return frames.subList(Math.max(0, engine), frames.size());
  }

  @Override
  public @Nullable String callSite() {
    return site;
  }

  @Override
  public final @Nullable Trace trace() {
    return (Trace) trace;
  }

  @Override
  public final void madeBy(@Nullable String className) {
    site = className;
  }

  @Override
  public final boolean isAsynchronous() {
    return async != null;
  }

  /** Whether it has ever waited for a permit or a backoff. */
  protected final boolean hasWaited() {
    return hasWaited;
  }

  /**
   * The loop: admit, send under the clock, and decide whether to retry or finish. A blocking call
   * waits inside the steps. An asynchronous one leaves where it would wait, and comes back at the
   * next step: at SEND once it has a verdict on its permit, and at DECIDE once its attempt has an
   * outcome.
   */
  private void advance(Step from, @Nullable Permit first) throws InterruptedException {
    Permit next = first;
    Step step = from;
    do {
      if (step == Step.ADMIT) {
        step = admit(requireNonNull(next));
      }
      if (step == Step.SEND) {
        step = rejection == null ? send() : Step.FINISH;
      } else if (step == Step.RESUME) {
        ((StreamingAttempt<R>) requireNonNull(attempt)).resume();
        step = Step.DECIDE;
      }
      if (step == Step.DECIDE) {
        next = nextPermit(requireNonNull(attempt));
        if (trace != null) {
          attempt.addToTrace((Trace) trace, next != null);
        }
        step = next != null ? Step.ADMIT : Step.FINISH;
      }
    } while (step == Step.ADMIT);
    if (step == Step.FINISH) {
      finish();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The helper handles its own failure.
  private Step admit(Permit next) throws InterruptedException {
    boolean first = !next.isRetry();
    Problem objection = first ? objection() : null;
    admittedLate = first && objection == null && mayNotNeedTheNetwork();
    CompletableFuture<@Nullable Problem> admission =
        objection != null || admittedLate
            ? CompletableFuture.completedFuture(objection)
            : acquire(next);
    publish(PERMIT, next);
    if (cancelled || objection != null) {
      next.end(Outcome.IGNORED);
    }
    if (first && startsOnTheCallersThread()) {
      rejection = admission.join();
      return Step.SEND;
    }
    AsyncCaller<R> caller = async;
    // An asynchronous call stays on the caller's thread only for a first attempt that is admitted
    // at once. A rejection or an injected fault would run the callback there, which no client does.
    if (caller == null
        || (first && admission.isDone() && admission.join() == null && next.injected() == null)) {
      rejection = await(admission);
      return Step.SEND;
    }
    leavesClient();
    // Made here, since the future would swallow a lack of memory.
    Runnable send = () -> advanceWithoutWaiting(Step.SEND, null);
    admission.thenAccept(
        verdict -> {
          rejection = verdict;
          caller.onHelper(send);
        });
    return Step.LEAVE;
  }

  private Step send() {
    Permit granted = requireNonNull(permit);
    Attempt<R> previous = attempt;
    if (previous != null) {
      previous.drop();
    }
    Problem fault = granted.injected();
    Attempt<R> next = fault == null ? newAttempt(granted) : injectedAttempt(granted, fault);
    publish(ATTEMPT, next);
    if (cancelled) {
      next.failed(cancellation());
    } else {
      next.start();
    }
    return async == null ? Step.DECIDE : Step.LEAVE;
  }

  /** The permit for the next attempt, or null if there is to be none. */
  private @Nullable Permit nextPermit(Attempt<R> ended) {
    if (ended.failure() == null) {
      // A result is retried only if that was reserved as it began to arrive, as for a 503.
      return ended.takeReservedRetry();
    }
    endReservedRetry(ended);
    return mayRetry(ended) && ended.mayRepeat() ? retryOf(ended, 0) : null;
  }

  /** A blocking call takes its outcome itself, in {@link #block}. */
  private void finish() {
    AsyncCaller<R> caller = async;
    Attempt<R> last = attempt;
    if (caller != null && rejection == null && requireNonNull(last).wasCutOff()) {
      // This may be a timer's thread, on which the application's code must not run.
      caller.onHelper(() -> answer(caller));
    } else if (caller != null) {
      // For a real answer this is the client's own thread, as without the agent.
      answer(caller);
    }
  }

  private void answer(AsyncCaller<R> caller) {
    CompletableFuture<R> outcome = outcome();
    caller.answerWith(
        outcome != null
            ? outcome
            : CompletableFuture.completedFuture(requireNonNull(attempt).result()));
  }

  /** What the application gets, or null if that is the last attempt's result as it is. */
  private @Nullable CompletableFuture<R> outcome() {
    if (rejection != null && cancelled) {
      giveUp();
      return Failure.future(cancellation());
    }
    Attempt<R> last = attempt;
    CompletableFuture<R> readied = handOver(last, rejection);
    flushTrace();
    if (readied != null) {
      return readied;
    }
    // If a retry was rejected, the attempt before it says more than the rejection.
    Throwable failure = last != null ? last.failure() : exceptionFor(requireNonNull(rejection));
    return failure == null ? null : Failure.future(failure);
  }

  private @Nullable R block(Step from, @Nullable Permit first) throws Throwable {
    inside = Thread.currentThread();
    try {
      advance(from, first);
      CompletableFuture<R> outcome = outcome();
      return outcome == null ? requireNonNull(attempt).result() : outcome.get();
    } catch (ExecutionException e) {
      Throwable failure = Failure.unwrap(requireNonNull(e.getCause()));
      throwing(failure);
      throw failure;
    } catch (InterruptedException e) {
      giveUp();
      throw interruption(e);
    } catch (RuntimeException | Error fault) {
      release();
      throw fault;
    } finally {
      inside = null;
    }
  }

  /** Either {@link #cancel} sees this write or the loop sees the cancel, but that costs a fence. */
  @SuppressWarnings("rawtypes")
  private <V> void publish(AtomicReferenceFieldUpdater<Call, V> field, V value) {
    if (mayBeCancelled()) {
      field.set(this, value);
    } else {
      field.lazySet(this, value);
    }
  }

  private void advanceWithoutWaiting(Step from, @Nullable Permit first) {
    try {
      advance(from, first);
    } catch (InterruptedException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static @Nullable Problem await(CompletableFuture<@Nullable Problem> admission)
      throws InterruptedException {
    try {
      return admission.get();
    } catch (ExecutionException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  final CompletableFuture<@Nullable Problem> acquire(Permit wanted) {
    wanted.timed().isFor(this);
    CompletableFuture<@Nullable Problem> admission = wanted.acquire();
    if (!admission.isDone()) {
      hasWaited = true;
      CallersTimeout.bound(wanted, admission, callersTimeLeft());
    }
    return admission;
  }

  final void flushTrace() {
    if (trace != null) {
      ((Trace) trace).flush();
    }
  }

  final boolean isAdmittedLate() {
    return admittedLate;
  }

  final void attemptEnded() {
    if (async != null) {
      advanceWithoutWaiting(Step.DECIDE, null);
    }
  }

  /** An attempt has claimed its outcome and could not pass it on. */
  final void ranOutOfMemory(OutOfMemoryError exhausted) {
    if (async != null) {
      async.failLater(exhausted);
    }
  }

  final boolean mayRetry(Attempt<R> failed) {
    return !cancelled && failed.permit.hasAttemptsLeft();
  }

  final @Nullable Permit retryOf(Attempt<R> failed, long retryAfterNanos) {
    return failed.permit.retry(
        Math.max(retryAfterNanos, failed.retryAfterNanos()), callersTimeLeft());
  }

  /** Ends a call of which the application will see no result. */
  final void giveUp() {
    release();
    Attempt<R> last = attempt;
    if (last != null) {
      last.cancel();
      last.drop();
    }
  }

  /** Gives back every permit. It leaves a result open, since the application may yet get it. */
  private void release() {
    Attempt<R> last = attempt;
    if (last != null) {
      endReservedRetry(last);
      last.release();
    }
    Permit latest = permit;
    if (latest != null) {
      latest.end(Outcome.IGNORED);
    }
  }

  private static void endReservedRetry(Attempt<?> of) {
    Permit reserved = of.takeReservedRetry();
    if (reserved != null) {
      reserved.end(Outcome.IGNORED);
    }
  }
}
