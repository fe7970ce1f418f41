package io.seawall.client.method;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.socket.Transports;
import io.seawall.guard.Alarm;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.jvm.log.Log;
import java.io.Closeable;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.Set;

/**
 * A method that is past its time. A timer looks at its thread again and again, and ends each wait
 * that it finds. All state is under the lock of the {@link MethodThread}.
 */
final class Overrun {
  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(100);

  /** What a method gets to tidy up after a wait was ended, before the next is. */
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(50);

  /** After this it is taken to be stuck, and looked at less often. */
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(1_000);

  /**
   * A method that outlasts either of these tries until it succeeds, as a loop that reconnects does.
   * It must be able to, so it may make calls again, and gets a timeout's length between two blows.
   */
  private static final int MOST_BLOWS = 20;

  private static final long LONGEST_BAN_NANOS = MILLISECONDS.toNanos(5_000);

  private final Execution execution;
  private final MethodThread thread;
  private final Problem timeout;
  private final Interrupts interrupts;
  private final long since;
  private final Set<Integer> cutPorts = new HashSet<>();
  private boolean ended;
  private boolean leftToAnAdapter;
  private int cuts;
  private boolean banIsOver;
  private int interrupted;
  private volatile long lastBlow;
  private boolean gaveUp;

  Overrun(Execution execution, Problem timeout) {
    this.execution = execution;
    this.timeout = timeout;
    thread = execution.thread;
    since = execution.guard.watchdog.now();
    interrupts = thread.interrupts();
    interrupts.watch();
  }

  void look() {
    boolean acted = false;
    long overdue = execution.guard.watchdog.now() - since;
    try {
      acted = mayStrike(overdue) && endTheWait();
      lastBlow = acted ? overdue : lastBlow;
      if (overdue > PATIENCE_NANOS && isBeyondReach()) {
        // The breaker must not wait for an end that may never come.
        execution.permit.settle(Outcome.FAILURE);
        sayItRunsOn();
      }
    } finally {
      long pause = Math.max(FIRST_PAUSE_NANOS, Math.min(overdue / 4, LONGEST_PAUSE_NANOS));
      // Each look at a parked thread's stack stops an old JVM for a moment.
      boolean stuck = overdue > PATIENCE_NANOS && Park.holds(thread.thread);
      lookAgainAfter(acted ? GRACE_NANOS : stuck ? PATIENCE_NANOS : pause);
    }
  }

  /** The method has returned or thrown. This runs on its thread. */
  void end() {
    if (!ended) {
      ended = true;
      gaveUp = interrupted == 1 && interrupts.wasPassedOn();
      interrupts.unwatch();
      if (!interfered() && !leftToAnAdapter) {
        sayItRunsOn();
      }
    }
  }

  boolean interfered() {
    return cuts + interrupted > 0;
  }

  /**
   * Whether it left at our interrupt and set the flag again. That was its way to tell its caller
   * that the work is not done, and we have taken the flag away.
   */
  boolean gaveUp() {
    return gaveUp;
  }

  /**
   * It may not connect, nor turn to another connection of a service that was cut: a client's own
   * retry would send the request again. Other sockets may be shared, and serve to tidy up.
   */
  boolean forbids(Closeable socket) {
    int port = portOf(socket);
    // A closed one fails by itself. PostgreSQL's driver answers each timeout by reading again.
    boolean forbidden =
        !ended
            && !banIsOver
            && cuts < MOST_BLOWS
            && (port == 0 || cutPorts.contains(port))
            && !isClosed(socket);
    cuts += forbidden ? 1 : 0;
    return forbidden;
  }

  SocketTimeoutException cutWait() {
    return new SocketTimeoutException(timeout.message());
  }

  private boolean mayStrike(long overdue) {
    synchronized (thread) {
      boolean stubborn = cuts + interrupted >= MOST_BLOWS;
      if (!ended && (stubborn || overdue > LONGEST_BAN_NANOS)) {
        banIsOver = true;
        execution.releaseInnerCalls(false);
      }
      return !stubborn || overdue - lastBlow > Math.max(execution.allowanceNanos, PATIENCE_NANOS);
    }
  }

  private boolean endTheWait() {
    Closeable socket;
    synchronized (thread) {
      if (ended) {
        return false;
      }
      if (execution.isLeftToAnAdapter()) {
        leftToAnAdapter = true;
        return false;
      }
      socket = thread.claimSocket(this);
      if (socket != null) {
        cuts++;
        cutPorts.add(portOf(socket));
      }
    }
    if (socket != null) {
      Transports.cut(socket);
      return true;
    }
    Park park = Park.of(thread.thread);
    if (park == Park.ON_SSH) {
      cutSsh();
    }
    return (park == Park.INTERRUPTIBLE || park == Park.ON_SSH) && interrupt();
  }

  private void cutSsh() {
    Closeable socket;
    synchronized (thread) {
      socket = ended ? null : thread.ssh.get();
      cuts += socket != null ? 1 : 0;
    }
    if (socket != null) {
      Transports.cut(socket);
    }
  }

  private boolean interrupt() {
    synchronized (thread) {
      boolean sent = !ended && !execution.isLeftToAnAdapter() && interrupts.sendIfParked();
      interrupted += sent ? 1 : 0;
      return sent;
    }
  }

  private boolean isBeyondReach() {
    synchronized (thread) {
      return !ended && !execution.isLeftToAnAdapter();
    }
  }

  private void lookAgainAfter(long nanos) {
    synchronized (thread) {
      if (!ended) {
        new Alarm(execution.guard.watchdog) {
          @Override
          public void run() {
            look();
          }
        }.armAfter(nanos);
      }
    }
  }

  private void sayItRunsOn() {
    Log.unprotected(
        "a timeout could not end "
            + execution.method
            + ", and is only counted: it computes, ignores the failure, or waits where nothing ends it");
  }

  /** 0 until it is connected. */
  private static int portOf(Closeable socket) {
    try {
      return (socket instanceof SocketChannel ? ((SocketChannel) socket).socket() : (Socket) socket)
          .getPort();
    } catch (UnsupportedOperationException ofTheUnixDomain) {
      return -1;
    }
  }

  static boolean isClosed(Closeable socket) {
    return socket instanceof SocketChannel
        ? !((SocketChannel) socket).isOpen()
        : ((Socket) socket).isClosed();
  }
}
