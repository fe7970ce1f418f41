package io.seawall.call;

import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.TimeoutKind;
import io.seawall.jvm.OwnClasses;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that is over when one method returns on the caller's thread, such as a JDBC execute.
 * Its timeout only aborts, and the outcome is what the method then gives: a database may finish a
 * write although it was told to cancel, and the application must hear of that.
 *
 * @param <R> the client's result
 */
public abstract class BlockingAttempt<R> extends Attempt<R> {
  static {
    // The rollback after a timeout may be the first to need it.
    OwnClasses.initialize(BareWait.class);
  }

  /** The thread's own. It times a later attempt once {@link #send} has returned. */
  protected final Clock clock;

  private final ThreadContext thread;

  protected BlockingAttempt(Permit permit, ThreadContext context) {
    super(permit);
    thread = context;
    clock = context.freeClock(permit.guard.watchdog);
  }

  /**
   * Runs the real method. If an abort for the timeout has ended it, this calls {@link #timedOut},
   * which counts and logs, and throws the client's exception.
   */
  protected abstract @Nullable R send() throws Throwable;

  /** What its {@link #result} or {@link #failure} says about the destination. */
  protected abstract Outcome judge();

  /** An attempt that shows no progress may take the idle timeout for its allowance. */
  @Override
  protected final TimeoutKind timeoutKind() {
    long idle = permit.timed().guard.policy.timeout.idleNanos;
    boolean isIdle = allowanceNanos() == idle && idle < super.allowanceNanos();
    return isIdle ? TimeoutKind.IDLE : super.timeoutKind();
  }

  @Override
  final void start() {
    Object listener = claimSocketWaits(thread);
    int slot = permit.guard.waiters.add(this);
    try {
      clock.startSingleWait(this);
      setOutcome(send(), null);
    } catch (Throwable thrown) {
      setOutcome(null, thrown);
    } finally {
      permit.guard.waiters.remove(slot);
      thread.swapSocketListener(listener);
      clock.free();
    }
    permit.end(judge());
  }

  @Override
  final void failed(Throwable thrown) {
    setOutcome(null, thrown);
    permit.end(Outcome.IGNORED);
  }
}
