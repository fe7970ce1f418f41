package io.seawall.call;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the engine asks an adapter about one {@link Call}. A simple protocol needs the three
 * abstract methods, and {@link #throwing} if its client's exceptions are unchecked.
 *
 * @param <R> the client's result
 */
public abstract class Remote<R> implements RequestKind {
  protected abstract Attempt<R> newAttempt(Permit granted);

  /** The client's exception for a rejection or an injected fault. */
  protected abstract Throwable exceptionFor(Problem problem);

  /** What the client throws when its caller is interrupted. */
  protected abstract Throwable interruption(InterruptedException interrupt);

  /**
   * False if the adapter never calls {@link Call#cancel}, which makes the call a little cheaper.
   */
  protected boolean mayBeCancelled() {
    return true;
  }

  @Override
  public int requestKind() {
    return 0;
  }

  /** What the client throws when the application cancels. */
  protected Throwable cancellation() {
    return new CancellationException();
  }

  /** What the callback of an asynchronous call gets if the agent itself fails. */
  protected Throwable exceptionForFault(Throwable fault) {
    return fault;
  }

  /**
   * Sees the failure that a blocking call is about to throw. An unchecked one must be passed to
   * {@code Invocation.deliberate}, or it counts as a fault of the agent's and the call runs
   * unprotected.
   */
  protected void throwing(Throwable failure) {}

  /** {@link Attempt#mayRepeat} for an injected fault, where the adapter has made no attempt. */
  protected boolean mayRepeatAfterFault() {
    return false;
  }

  /** What is left of the application's own timeout, which spans all attempts, or {@code NONE}. */
  protected long callersTimeLeft() {
    return NONE;
  }

  /** The protocol's own reason, if it has one, to reject the call before the guard is asked. */
  protected @Nullable Problem objection() {
    return null;
  }

  /** Whether the first attempt gets a {@link LateAdmission}. */
  protected boolean mayNotNeedTheNetwork() {
    return false;
  }

  /** Whether an asynchronous call blocks its caller until its first attempt has been made. */
  protected boolean startsOnTheCallersThread() {
    return false;
  }

  /** An asynchronous call is about to wait with the agent, where its client cannot see it. */
  protected void leavesClient() {}

  /**
   * Readies or replaces the outcome, as with a fallback. Returns null to leave it as it is.
   *
   * @param last null if the first attempt was rejected
   * @param rejected why no further attempt was made, if one was wanted
   */
  protected @Nullable CompletableFuture<R> handOver(
      @Nullable Attempt<R> last, @Nullable Problem rejected) {
    return null;
  }
}
