package io.seawall.client.method;

import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.StreamingAttempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A call that lasts until the stage that the method returns is complete. The application gets a
 * future of ours, since the method may have given its own to other callers too, as a cache does.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback passes its outcome on.
final class StageCall extends MethodCall {
  private final CompletableFuture<@Nullable Object> ours = new CompletableFuture<>();

  /** False where the method declares a subtype of its own. */
  private final boolean mayBeReplaced;

  // What the first try gave. These are set on the caller's thread.
  private boolean ran;
  private @Nullable Throwable thrownAtOnce;
  private volatile @Nullable CompletionStage<?> first;

  private volatile boolean retried;
  private volatile boolean answered;
  private volatile @Nullable Throwable answeredWith;

  StageCall(Guard guard, RealMethod method, MethodThread caller) {
    super(guard, method, caller);
    mayBeReplaced = method.resultType.isAssignableFrom(CompletableFuture.class);
  }

  @Override
  @Nullable Object make(@Nullable Deadline deadline) throws Throwable {
    start(method.role, deadline, this::answer);
    Throwable failure = answeredWith;
    boolean replaces = guard.enforces() && mayBeReplaced;
    if (thrownAtOnce != null && (!replaces || failure == thrownAtOnce)) {
      failure = thrownAtOnce;
    } else if (ran && (!replaces || needsNothingOfUs())) {
      return replaces ? first : ownStage();
    } else if (replaces) {
      ours.whenComplete((value, thrown) -> passOnTheApplicationsEnd());
      return ours;
    }
    throwing(requireNonNull(failure));
    throw failure;
  }

  private boolean needsNothingOfUs() {
    return thrownAtOnce == null && answered && answeredWith == null && !retried;
  }

  /** A timeout can only fail the method's own stage, where ours cannot take its place. */
  private @Nullable Object ownStage() {
    CompletionStage<?> stage = first;
    if (stage != null && guard.enforces()) {
      ours.whenComplete(
          (value, thrown) -> {
            if (thrown != null) {
              stage.toCompletableFuture().completeExceptionally(thrown);
            }
          });
    }
    return stage;
  }

  private void answer(@Nullable Object value, @Nullable Throwable failure) {
    answeredWith = failure;
    answered = true;
    if (failure == null) {
      ours.complete(value);
    } else {
      ours.completeExceptionally(failure);
    }
  }

  /** It may cancel our future or complete it, as {@code orTimeout} does. */
  private void passOnTheApplicationsEnd() {
    if (!answered) {
      cancel();
    }
  }

  @SuppressWarnings("unchecked") // The application has taken ours for this very future.
  private void copyOursTo(CompletableFuture<?> own) {
    ours.whenComplete(
        (value, thrown) -> {
          if (thrown == null) {
            ((CompletableFuture<@Nullable Object>) own).complete(value);
          } else {
            own.completeExceptionally(thrown);
          }
        });
  }

  @Override
  protected boolean startsOnTheCallersThread() {
    return true;
  }

  @Override
  protected boolean mayRepeatAfterFault() {
    return mayBeReplaced && super.mayRepeatAfterFault();
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return problem.isTimeout() && mayBeReplaced
        ? new TimeoutException(problem.message())
        : super.exceptionFor(problem);
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    retried = granted.isRetry();
    return new StageAttempt(granted);
  }

  private final class StageAttempt extends StreamingAttempt<Object> {
    private final Execution execution;
    private volatile @Nullable CompletionStage<?> stage;
    private volatile Outcome outcome = Outcome.FAILURE;

    StageAttempt(Permit permit) {
      super(StageCall.this, permit);
      execution = new Execution(permit, method, MethodThread.current());
    }

    @Override
    protected void send() {
      CompletionStage<?> given = null;
      Throwable thrown = null;
      try {
        given = (CompletionStage<?>) execution.run(StageCall.this);
      } catch (Throwable failure) {
        thrown = failure;
      }
      Overrun overrun = execution.end();
      if (thrown != null && overrun != null) {
        thrown = new Exceptions(method).after(timeout(), thrown, execution.wasStruck());
      }
      stage = given;
      if (!permit.isRetry()) {
        ran = true;
        first = given;
        thrownAtOnce = thrown;
      }
      if (given == null) {
        completed(null, thrown);
        return;
      }
      given.whenComplete(this::completed);
      if (isCancelled()) {
        abort(false);
      }
    }

    private void completed(@Nullable Object value, @Nullable Throwable thrown) {
      execution.releaseInnerCalls(!hasTimedOut());
      if (thrown != null) {
        failed(thrown);
      } else {
        end(null);
        returned(value);
      }
    }

    /** A timeout leaves the method's stage alone, since others may be waiting for it. */
    @Override
    protected void abort(boolean timedOut) {
      if (timedOut) {
        execution.expire(timeout());
      } else if (stage instanceof CompletableFuture && !ours.isCancelled()) {
        copyOursTo((CompletableFuture<?>) stage);
      } else if (stage instanceof Future) {
        ((Future<?>) stage).cancel(true);
      }
    }

    @Override
    protected Outcome judge(@Nullable Throwable failure) {
      outcome = failure == null ? Outcome.SUCCESS : Exceptions.judge(failure);
      return outcome;
    }

    @Override
    protected boolean judgeTimeout() {
      return true;
    }

    @Override
    protected void noteFailure(Throwable thrown) {}

    @Override
    protected Throwable timeoutFailure() {
      return new TimeoutException(timeout().message());
    }

    /** A late result may be shared as well. */
    @Override
    protected void discard(Object unwanted) {}

    @Override
    protected boolean mayRepeat() {
      return mayRepeatAfter(outcome);
    }
  }
}
