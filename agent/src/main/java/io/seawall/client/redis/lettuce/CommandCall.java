package io.seawall.client.redis.lettuce;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisConnectionException;
import io.seawall.call.Attempt;
import io.seawall.call.Call;
import io.seawall.call.StreamingAttempt;
import io.seawall.client.FutureWaits;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The permit and the clock of one command. No thread waits here, since the caller may be an event
 * loop. The {@link Link} does the writing, so that commands keep their order.
 */
final class CommandCall extends Call<Object> {
  private final Tracked<?, ?, ?> command;
  private final boolean beganBehindABlocker;
  private final Thread starter = Thread.currentThread();
  private volatile @Nullable Reply reply;

  CommandCall(Guard guard, Tracked<?, ?, ?> command) {
    super(guard);
    this.command = command;
    beganBehindABlocker = command.link.blockers.get() > 0;
  }

  void begin(Role role, @Nullable Deadline deadline) {
    command.runsUnder(this);
    start(
        role,
        deadline,
        (nothing, failure) -> {
          if (failure != null) {
            command.link.fail(command, failure);
          }
        });
  }

  /** The synchronous API starts a command, and then waits for its future. */
  @Override
  public @Nullable Thread blockedThread() {
    return FutureWaits.holds(starter) && command.isLive() ? starter : super.blockedThread();
  }

  @Override
  public List<String> callersAmong(List<String> frames) {
    return FutureWaits.framesIfWithin("io.lettuce.", frames);
  }

  boolean isAdmitted() {
    return reply != null;
  }

  boolean isDecided() {
    return isAdmitted() || !command.isLive();
  }

  /** Whether it may be admitted later, if it was not at once. */
  boolean mayWait() {
    return (guard.policy.bulkhead != null && guard.policy.bulkhead.maxWaitNanos > 0)
        || (guard.policy.rateLimit != null && guard.policy.rateLimit.maxWaitNanos > 0)
        || guard.policy.fault != null;
  }

  boolean isBehindABlocker() {
    return beganBehindABlocker || command.link.blockers.get() > 0;
  }

  /** What the policy would still allow it, where a deadline or the client has ended it sooner. */
  long nanosCutShort() {
    Reply awaited = reply;
    long whole = Replacement.toleratedSilence(guard);
    return awaited == null || whole == NONE ? 0 : Math.max(0, whole - awaited.age());
  }

  void finish(Outcome outcome) {
    Reply awaited = reply;
    if (awaited != null) {
      awaited.finish(outcome);
    } else {
      withdraw();
    }
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    return new Reply(granted);
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return problem.isTimeout()
        ? new RedisCommandTimeoutException(problem.message())
        : new RedisConnectionException(problem.message());
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return new RedisCommandInterruptedException(interrupt);
  }

  private final class Reply extends StreamingAttempt<Object> {
    private volatile Outcome outcome = Outcome.IGNORED;

    Reply(Permit permit) {
      super(CommandCall.this, permit);
    }

    long age() {
      return guard.watchdog.now() - permit.start();
    }

    void finish(Outcome seen) {
      if (!permit.hasEnded()) {
        outcome = seen;
        end(seen == Outcome.SUCCESS ? null : new CancellationException());
      }
    }

    @Override
    protected void send() {
      // Only now, so that nothing can stop the clock before it has started.
      reply = this;
      if (!command.isLive()) {
        finish(Outcome.IGNORED);
      }
      command.link.outbox.drain();
    }

    /** The command is failed on a callback thread, and the server cannot be told to stop. */
    @Override
    protected void abort(boolean timedOut) {}

    @Override
    protected Outcome judge(@Nullable Throwable failure) {
      return outcome;
    }

    @Override
    protected boolean judgeTimeout() {
      return !isBehindABlocker();
    }

    @Override
    protected Throwable timeoutFailure() {
      return exceptionFor(timeout());
    }

    @Override
    protected void noteFailure(Throwable thrown) {}

    @Override
    protected void discard(Object unwanted) {}

    @Override
    protected boolean mayRepeat() {
      return false;
    }
  }
}
