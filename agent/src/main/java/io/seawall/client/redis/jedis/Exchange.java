package io.seawall.client.redis.jedis;

import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.Call;
import io.seawall.call.SocketScope;
import io.seawall.call.StreamingAttempt;
import io.seawall.call.ThreadContext;
import io.seawall.client.redis.JedisThread;
import io.seawall.client.socket.Dialer;
import io.seawall.client.socket.Habit;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A connect, or one command and its reply. Jedis writes, flushes and reads in separate calls, which
 * are the steps of one attempt. A timeout closes the socket, so no later command gets this reply.
 */
final class Exchange extends Call<Object> {
  /** Carries a timeout to the {@link Line}, which chooses the application's exception. */
  static final class TimedOut extends Exception {
    private static final long serialVersionUID = 1L;

    final transient Problem problem;

    TimedOut(Problem problem) {
      super(null, null, false, false);
      this.problem = problem;
    }
  }

  private final SocketScope sockets;

  /** What the wait for a pool has left it, or {@code NONE}. */
  private final long poolsNanos;

  /** What it gets at least, as {@link ColdTls} says. */
  private final long graceNanos;

  private @Nullable Steps steps;
  private volatile @Nullable Dialer dialer;
  private volatile boolean connects;

  private Exchange(Guard guard, SocketScope sockets, long poolsNanos, long graceNanos) {
    super(guard);
    this.sockets = sockets;
    this.poolsNanos = poolsNanos;
    this.graceNanos = graceNanos;
  }

  /** Throws a rejection. Nothing has been written then. */
  static Exchange admit(
      Guard guard,
      Role role,
      @Nullable Deadline deadline,
      SocketScope sockets,
      long poolsNanos,
      long graceNanos)
      throws Throwable {
    Exchange exchange = new Exchange(guard, sockets, poolsNanos, graceNanos);
    exchange.run(role, deadline);
    return exchange;
  }

  /** Runs a step under the clock. The last ends the exchange, and so does any that throws. */
  @Nullable Object step(Action work, boolean last) throws Throwable {
    return requireNonNull(steps).take(work, last);
  }

  /** Lets the timeout also end the look-up of a name. Null unless the policy is enforced. */
  @Nullable Dialer dialer() {
    connects = true;
    dialer = Dialer.under(guard, requireNonNull(steps));
    return dialer;
  }

  /** Nobody will read its reply. Any thread may say so. */
  void abandon() {
    requireNonNull(steps).abandon();
  }

  @Override
  protected Attempt<Object> newAttempt(Permit granted) {
    steps = new Steps(granted);
    return steps;
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return Failures.of(problem);
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return Failures.interrupted(interrupt);
  }

  @Override
  protected boolean mayBeCancelled() {
    return false;
  }

  private final class Steps extends StreamingAttempt<Object> implements Dialer.Owner {
    Steps(Permit permit) {
      super(Exchange.this, permit);
    }

    @Nullable Object take(Action work, boolean last) throws Throwable {
      Object result = null;
      try {
        if (beginWait()) {
          result = claiming(work);
        }
      } catch (Throwable thrown) {
        if (thrown instanceof JedisConnectionException) {
          JedisThread.of(ThreadContext.current()).hadAnIoError();
        }
        // An error reply is an answer like any other.
        if (end(thrown instanceof JedisDataException ? null : thrown)) {
          throw thrown;
        }
      }
      if (last) {
        end(null);
      } else {
        endStep();
      }
      if (hasTimedOut()) {
        // The timer may not have got that far.
        abort(true);
        throw new TimedOut(timeout());
      }
      return result;
    }

    private @Nullable Object claiming(Action work) throws Throwable {
      // A cluster's pipeline reads on other threads than it wrote on.
      ThreadContext current = ThreadContext.current();
      Object listener = claimSocketWaits(current);
      try {
        return work.proceed();
      } finally {
        current.swapSocketListener(listener);
      }
    }

    void abandon() {
      end(new IllegalStateException());
    }

    @Override
    protected long allowanceNanos() {
      return Math.max(graceNanos, Math.min(super.allowanceNanos(), poolsNanos));
    }

    @Override
    protected void send() {
      suspend(this);
    }

    @Override
    protected void abort(boolean timedOut) {
      sockets.abort();
      Dialer dialing = dialer;
      if (dialing != null) {
        dialing.stop();
      }
    }

    @Override
    public WaitPhase phase() {
      return connects ? Dialer.phaseOf(dialer) : WaitPhase.ANSWER;
    }

    @Override
    protected void passOnCancel() {}

    @Override
    protected Outcome judge(@Nullable Throwable failure) {
      if (failure == null) {
        return Outcome.SUCCESS;
      }
      return failure instanceof JedisConnectionException ? Outcome.FAILURE : Outcome.IGNORED;
    }

    /** The server is not to blame if the wait for the pool left it little time. */
    @Override
    protected boolean judgeTimeout() {
      return poolsNanos >= super.allowanceNanos() / 2;
    }

    @Override
    protected Throwable timeoutFailure() {
      return Failures.of(timeout());
    }

    @Override
    protected void noteFailure(Throwable thrown) {}

    @Override
    protected void discard(Object unwanted) {}

    @Override
    protected boolean mayRepeat() {
      return false;
    }

    @Override
    public Habit habit() {
      return Habit.CHOOSES_ITSELF;
    }
  }
}
