package io.seawall.guard;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Observe mode. This permit is always granted, has no timeout and allows no retry. A shadow of it
 * goes through the policy as written, and so counts what would have happened.
 */
final class ObservedPermit extends Permit {
  private final Permit shadow;

  ObservedPermit(Guard guard, Permit shadow, long now) {
    super(guard, shadow.role, 1, now, null, shadow.requester);
    this.shadow = shadow;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a shadow.
  public CompletableFuture<@Nullable Problem> acquire() {
    // Under a late admission it may have timed out already, and would never free a probe slot.
    if (!shadow.hasEnded()) {
      shadow.acquire();
    }
    return super.acquire();
  }

  @Override
  public Permit timed() {
    return shadow;
  }

  @Override
  public void answered(Reply reply) {
    shadow.answered(reply);
    super.answered(reply);
  }

  @Override
  public void waitsForDestination(boolean destination) {
    shadow.waitsForDestination(destination);
  }

  @Override
  public void settle(Outcome outcome) {
    shadow.settle(outcome);
  }

  @Override
  public void stopWaiting() {
    shadow.stopWaiting();
    super.stopWaiting();
  }

  @Override
  public void resumeWaiting() {
    shadow.resumeWaiting();
    super.resumeWaiting();
  }

  @Override
  public void end(Outcome outcome, long waitedNanos) {
    shadow.end(outcome, waitedNanos);
    super.end(outcome, waitedNanos);
  }

  @Override
  public @Nullable Permit retry(long retryAfterNanos, long callersNanos) {
    Permit unsent = shadow.retry(retryAfterNanos, callersNanos);
    if (unsent != null) {
      // Nobody knows how it would have gone, so it is taken to spend its token.
      unsent.end(Outcome.DECLINED);
    }
    return null;
  }
}
