package io.seawall.client.method;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.socket.Transports;
import io.seawall.guard.Alarm;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.jvm.HelperPools;
import io.seawall.jvm.log.Log;
import java.io.Closeable;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method that is past its time. A timer looks at its thread again and again, and ends each wait
 * that it finds. All state is under the lock of the {@link MethodThread}.
 */
final class Overrun {
  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(100);

  /** A shorter wait may be healthy, as those are with which a method tidies up after a blow. */
  private static final long GRACE_NANOS = MILLISECONDS.toNanos(100);

  /** After this it is taken to be stuck, and looked at less often. */
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(1_000);

  /**
   * A method that outlasts either of these tries until it succeeds, as a loop that reconnects does.
   * It must be able to, so it may make calls again, and gets a timeout's length between two blows.
   */
  private static final int MOST_BLOWS = 20;

  private static final long LONGEST_BAN_NANOS = MILLISECONDS.toNanos(5_000);

  private final Problem timeout;
  private final Execution execution;
  private final MethodThread thread;
  private final Interrupts interrupts;
  private final long since;
  private final Set<Integer> cutPorts = new HashSet<>();
  private boolean ended;
  private int cuts;
  private boolean banIsOver;
  private int interrupted;
  private volatile long lastBlow;
  private boolean gaveUp;
  private @Nullable SshChannel disconnected;

  Overrun(Execution execution, Problem timeout) {
    this.execution = execution;
    this.timeout = timeout;
    thread = execution.thread;
    since = execution.guard.watchdog.now();
    interrupts = thread.interrupts();
    interrupts.watch();
  }

  /** This runs on the method's thread. */
  Problem timeout() {
    return timeout.withCallerOf(execution.permit.requester());
  }

  void look() {
    boolean acted = false;
    long overdue = now() - since;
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
      // One that ends sooner may only have got its answer before the timer reached it.
      if (!execution.wasStopped() && now() - since > PATIENCE_NANOS / 2) {
        sayItRunsOn();
      }
    }
  }

  /**
   * Whether it left at our interrupt and set the flag again. That was its way to tell its caller
   * that the work is not done, and we have taken the flag away.
   */
  boolean gaveUp() {
    return gaveUp;
  }

  /**
   * It may not turn to another connection of a service that was cut: a client's own retry would
   * send the request again. Other services serve to tidy up. This runs on the method's thread.
   */
  boolean forbids(int port) {
    boolean forbidden =
        !ended
            && !banIsOver
            && cuts < MOST_BLOWS
            && cutPorts.contains(port)
            && !Park.initializesAClass(thread.thread);
    if (forbidden) {
      countACut(port);
    }
    return forbidden;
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

  /** Returns whether the thread has been freed. */
  private boolean endTheWait() {
    boolean isHeard;
    synchronized (thread) {
      if (ended) {
        return false;
      }
      if (execution.isLeftToAnAdapter()) {
        thread.lastLeftToAnAdapter = now();
        return false;
      }
      isHeard = thread.currentWait() != null;
    }
    if (isHeard) {
      return !Park.initializesAClass(thread.thread) && endHeardWait();
    }
    SshChannel channel = thread.sshChannel;
    Park park = Park.of(thread.thread);
    if (park == Park.IN_JSCH && channel != null) {
      return endWaitIn(channel);
    }
    return (park == Park.INTERRUPTIBLE || park == Park.IN_JSCH) && interrupt();
  }

  private boolean endHeardWait() {
    Wait wait;
    boolean isOfSsh;
    synchronized (thread) {
      wait = ended ? null : thread.currentWait();
      if (wait == null || wait.isEnding()) {
        return false;
      }
      SshChannel channel = thread.sshChannel;
      isOfSsh = channel != null && wait.socket != null && wait.socket == channel.socket();
      if (isOfSsh && requireNonNull(channel).sharesItsSession()) {
        if (!isSpared(channel.began, false)) {
          disconnect(channel);
        }
        // On a slow line each write blocks for a while.
        if (!hasTakenMostOfTheTime(wait.began)) {
          return false;
        }
      }
      if (isSpared(wait.began, wait.isDelicate)) {
        return false;
      }
      wait.endedBy = this;
      countACut(wait.port());
    }
    if (isOfSsh) {
      // What is unsent are whole requests, which must not follow the application's next try.
      Transports.cut(requireNonNull(wait.socket));
    } else {
      wait.end();
    }
    return true;
  }

  /** Some of JSch's waits ignore an interrupt, and end only with their channel or session. */
  private boolean endWaitIn(SshChannel channel) {
    Closeable socket = channel.socket();
    synchronized (thread) {
      if (ended || thread.sshChannel != channel || isSpared(channel.began, false)) {
        return false;
      }
      if (channel.sharesItsSession()) {
        if (channel.isConnected()) {
          disconnect(channel);
          return false;
        }
        if (!channel.isOpening() || !hasTakenMostOfTheTime(channel.began)) {
          return !channel.isOpening() && interrupt();
        }
      }
      if (socket != null) {
        countACut(Wait.portOf(socket));
      }
    }
    if (socket != null) {
      Transports.cut(socket);
    }
    return interrupt();
  }

  private void disconnect(SshChannel channel) {
    if (disconnected != channel) {
      disconnected = channel;
      cuts++;
      thread.lastBlow = now();
      HelperPools.CALLBACKS.execute(channel::closeAlone);
    }
  }

  private boolean isSpared(long began, boolean isDelicate) {
    return (isDelicate || execution.wasStopped()) && now() - began < GRACE_NANOS;
  }

  /** Then a connection that others share is taken to be silent. */
  private boolean hasTakenMostOfTheTime(long began) {
    return now() - began > execution.allowanceNanos / 2;
  }

  private void countACut(int port) {
    cuts++;
    cutPorts.add(port);
    thread.lastBlow = now();
  }

  private boolean interrupt() {
    synchronized (thread) {
      // A virtual thread is also parked while it waits on a socket.
      boolean sent =
          !ended && thread.currentWait() == null && thread.isTimed() && interrupts.sendIfParked();
      if (sent) {
        interrupted++;
        thread.lastBlow = now();
      }
      return sent;
    }
  }

  private long now() {
    return execution.guard.watchdog.now();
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
}
