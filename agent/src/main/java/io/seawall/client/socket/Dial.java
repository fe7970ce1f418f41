package io.seawall.client.socket;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Problem;
import io.seawall.guard.WaitPhase;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One connect to one address. When it has had its share of the attempt's time, the other addresses
 * are probed while it goes on. It is left only once one of them has answered, so a slow address
 * loses no call that no other could serve.
 */
public final class Dial {
  private static final long LEAST_PATIENCE_NANOS = MILLISECONDS.toNanos(50);
  private static final long PATIENCE_IN_DOUBT_NANOS = MILLISECONDS.toNanos(250);

  /** Enough for TCP to send it again, which it does after a second. */
  private static final long LOST_SYN_NANOS = MILLISECONDS.toNanos(1500);

  private static final int MOST_SHARES = 4;
  private static final int MOST_PROBES = 8;

  /** The client's socket. */
  public interface Line {
    /** Ends the connect with this exception, from any thread and without waiting. */
    void cut(ConnectException reason);

    /** False behind a SOCKS proxy, which a probe would go around. */
    boolean isDirect();
  }

  /** What the dialer cancels when its attempt is over. */
  final CompletableFuture<?> stopSwitch =
      new CompletableFuture<Boolean>() {
        @Override
        public boolean cancel(boolean interrupt) {
          stopped();
          return super.cancel(interrupt);
        }
      };

  private final Dialer dialer;
  private final InetSocketAddress to;
  private final Line line;

  /** Null if there is no other address or host. */
  private final @Nullable Habit habit;

  private final boolean isNew;
  private final List<InetSocketAddress> others;
  private final List<Future<?>> probes = new ArrayList<>(0);
  private @Nullable Alarm nextProbes;
  private boolean ended;
  private @Nullable ConnectException left;

  Dial(
      Dialer dialer,
      InetSocketAddress to,
      Line line,
      @Nullable Habit habit,
      boolean isNew,
      List<InetSocketAddress> others) {
    this.dialer = dialer;
    this.to = to;
    this.line = line;
    this.habit = habit;
    this.isNew = isNew;
    this.others = others;
  }

  /**
   * How long an address has to itself, or {@code NONE}. It is in doubt if it or another of its name
   * has failed: it may be dead, or be first only by our doing.
   */
  static long patience(long nanosLeft, int others, boolean inDoubt, long ownNanos) {
    long most = inDoubt ? Math.min(PATIENCE_IN_DOUBT_NANOS, ownNanos / 2) : NONE;
    return Math.max(LEAST_PATIENCE_NANOS, Math.min(share(nanosLeft, others), most));
  }

  /**
   * Unlike a name's addresses, a URL's hosts are not equals: the next may be a read-only standby,
   * and a pool keeps what it gets. So doubt never cuts a host's share.
   */
  static long patienceWithHost(long nanosLeft, int others, boolean inDoubt) {
    return Math.max(inDoubt ? LEAST_PATIENCE_NANOS : LOST_SYN_NANOS, share(nanosLeft, others));
  }

  private static long share(long nanosLeft, int others) {
    return nanosLeft == NONE ? NONE : nanosLeft / Math.min(others + 1, MOST_SHARES);
  }

  /** Whether the client turns to another address if this connect fails. */
  public boolean hasSuccessor() {
    return habit == Habit.MOVES_ON && !others.isEmpty();
  }

  /** Why its line was cut, or null. That cannot change once the client has told how it ended. */
  synchronized @Nullable ConnectException left() {
    return left;
  }

  public void connected() {
    end(null);
    dialer.connected(habit == null ? null : to);
    if (habit != null) {
      dialer.answered(to);
    }
  }

  /** After the client's own timeout it gets no other address, or that would wait longer. */
  public void failed(boolean byOwnTimeout) {
    if (end(null)) {
      noteFailure(!byOwnTimeout, byOwnTimeout);
    }
  }

  /** The connect timeout has run out. Counts and logs that, or returns null if it had ended. */
  public synchronized @Nullable Problem timedOut() {
    if (ended) {
      return null;
    }
    Problem timeout = dialer.timedOut(WaitPhase.CONNECT);
    end(timeout);
    noteFailure(true, true);
    return timeout;
  }

  /** It has ended in a way that says nothing about the address. */
  public void dropped() {
    end(null);
  }

  synchronized void probeAfter(long nanos) {
    if (ended || nanos == NONE || habit == Habit.CHOOSES_ITSELF) {
      return;
    }
    nextProbes =
        new Alarm(dialer.guard.watchdog) {
          @Override
          public void run() {
            probeWhileWaiting();
          }
        };
    nextProbes.armAfter(nanos);
  }

  private void stopped() {
    if (end(null) && habit != null && habit != Habit.GIVES_UP) {
      dialer.goesLast(to);
    }
  }

  private synchronized void probeWhileWaiting() {
    if (!ended) {
      cancelProbes();
      probeAfter(MILLISECONDS.toNanos(Probes.PATIENCE_MILLIS));
      probe();
    }
  }

  private void noteFailure(boolean mayGoOn, boolean wasSilent) {
    if (habit == Habit.GIVES_UP) {
      probe();
    } else if (habit != null && wasSilent) {
      dialer.goesLast(to);
    } else if (habit != null) {
      dialer.refused(to);
    }
    if (isNew && mayGoOn) {
      dialer.lost(false);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A probe that fails changes nothing.
  private synchronized void probe() {
    if (others.isEmpty() || !line.isDirect()) {
      return;
    }
    for (InetSocketAddress other : others.subList(0, Math.min(others.size(), MOST_PROBES))) {
      CompletableFuture<?> probe = dialer.probes().ask(other);
      if (probe != null) {
        probes.add(probe);
        probe.thenRun(() -> answered(other));
      }
      if (left != null) {
        return;
      }
    }
  }

  private synchronized void answered(InetSocketAddress other) {
    if (habit == Habit.GIVES_UP) {
      dialer.answered(other);
      dialer.goesLast(to);
    } else if (end(null)) {
      dialer.answered(other);
      dialer.goesLast(to);
      dialer.lost(true);
      // The type of a refusal, after which every client that has another address tries it.
      left = new ConnectException("seawall: " + dialer.guard + ": another address answers sooner");
      line.cut(left);
    }
  }

  /** Returns whether this is its first end. */
  private synchronized boolean end(@Nullable Problem timeout) {
    if (ended) {
      return false;
    }
    ended = true;
    if (nextProbes != null) {
      nextProbes.disarm();
    }
    cancelProbes();
    dialer.ended(stopSwitch, timeout);
    return true;
  }

  private void cancelProbes() {
    for (Future<?> probe : probes) {
      probe.cancel(false);
    }
    probes.clear();
  }
}
