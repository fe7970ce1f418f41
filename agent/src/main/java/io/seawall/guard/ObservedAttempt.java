package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An attempt in observe mode. It is always admitted, never timed out and never retried, while a
 * shadow of it goes through the policy as written, and so counts what would have happened.
 */
final class ObservedAttempt extends Attempt {
  private final Attempt shadow;
  private final Timer timer;

  ObservedAttempt(Guard guard, Attempt shadow, long now) {
    super(guard, shadow.role, 1, now, null);
    this.shadow = shadow;
    timer = new Timer();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a shadow.
  public CompletableFuture<@Nullable Problem> admit() {
    shadow.admit();
    timer.begin();
    return super.admit();
  }

  @Override
  public void answered(int status) {
    shadow.answered(status);
    super.answered(status);
  }

  @Override
  public void waitsForDestination(boolean destination) {
    shadow.waitsForDestination(destination);
  }

  @Override
  public void streams() {
    timer.liftAllowance();
    super.streams();
  }

  @Override
  public void settle(Outcome outcome) {
    shadow.settle(outcome);
  }

  @Override
  public void stopWaiting() {
    timer.pause();
    shadow.stopWaiting();
    super.stopWaiting();
  }

  @Override
  public void resumeWaiting() {
    timer.begin();
    shadow.resumeWaiting();
    super.resumeWaiting();
  }

  @Override
  public void end(Outcome outcome, long waitedNanos) {
    shadow.end(outcome, waitedNanos);
    timer.pause();
    super.end(outcome, waitedNanos);
  }

  @Override
  public @Nullable Attempt retry(long retryAfterNanos, long callersNanos) {
    Attempt unsent = shadow.retry(retryAfterNanos, callersNanos);
    if (unsent != null) {
      // Nobody knows how it would have gone, so it is taken to spend its token.
      unsent.end(Outcome.DECLINED);
    }
    return null;
  }

  /** Runs the shadow's allowance down while the application waits. */
  private final class Timer extends Alarm {
    private long left = shadow.allowanceNanos();
    private long since;
    private boolean running;

    Timer() {
      super(shadow.guard.watchdog);
    }

    synchronized void begin() {
      long patience = Math.min(left, idleNanos());
      if (!running && patience != NONE && !shadow.hasEnded()) {
        running = true;
        since = guard.watchdog.now();
        armAt(since + patience);
      }
    }

    synchronized void pause() {
      if (running) {
        running = false;
        disarm();
        left -= left == NONE || hasRung() ? 0 : guard.watchdog.now() - since;
      }
    }

    synchronized void liftAllowance() {
      boolean wasRunning = running;
      pause();
      left = NONE;
      if (wasRunning) {
        begin();
      }
    }

    @Override
    public void run() {
      if (!shadow.hasEnded()) {
        shadow.guard.timedOut(nearestLimit());
        shadow.endAsTimedOut();
      }
    }

    private synchronized Limit nearestLimit() {
      return idleNanos() < left ? Limit.IDLE : shadow.limit();
    }

    private long idleNanos() {
      return shadow.guard.policy.timeout.idleNanos;
    }
  }
}
