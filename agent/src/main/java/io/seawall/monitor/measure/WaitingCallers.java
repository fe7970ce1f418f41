package io.seawall.monitor.measure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Requester;
import io.seawall.guard.Wait;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiter;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.WaitingList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists waiting calls with their callers. Reading a stack stops threads, so it is done at a capped
 * rate, once for each wait, and not for the short waits of a healthy service.
 */
public final class WaitingCallers {
  static final int STACKS_PER_SECOND = 150;
  static final long LEAST_NANOS_FOR_A_STACK = MILLISECONDS.toNanos(100);

  private final LongSupplier clock;
  private final Sampler stacks;
  private final Map<Waiter, Reading> readings = new WeakHashMap<>();

  public WaitingCallers(LongSupplier clock) {
    this.clock = clock;
    stacks = new Sampler(STACKS_PER_SECOND, clock.getAsLong());
  }

  /** More calls may be added to the list, such as those that only a thread dump shows. */
  public synchronized WaitingList list(List<Wait> oldestFirst) {
    WaitingList list = new WaitingList();
    for (Wait wait : oldestFirst) {
      Reading stack = readingOf(wait);
      String caller = stack != null ? stack.caller : Stacks.callerOf(wait.waiter.requester());
      list.add(
          DestinationMeter.bounded(wait.destination.toString()),
          stack != null && stack.looksUpAName ? WaitPhase.LOOK_UP : wait.phase,
          caller != null ? caller : Caller.UNKNOWN,
          NANOSECONDS.toMillis(wait.waitedNanos),
          wait.thread == null ? null : wait.thread.getName());
    }
    return list;
  }

  private @Nullable Reading readingOf(Wait wait) {
    Thread thread = wait.thread;
    if (thread == null || wait.waitedNanos < LEAST_NANOS_FOR_A_STACK) {
      return null;
    }
    Requester requester = wait.waiter.requester();
    Reading earlier = readings.get(wait.waiter);
    Reading known = earlier != null && earlier.since == wait.since ? earlier : null;
    // Where no timeout is enforced, only the stack tells a look-up from a connect.
    boolean connects = wait.phase == WaitPhase.CONNECT;
    boolean isWanted =
        known != null ? known.looksUpAName : connects || !Stacks.isCalledByApplication(requester);
    if (!isWanted || !stacks.allows(clock.getAsLong())) {
      return known;
    }
    List<String> frames = Stacks.of(thread);
    if (!wait.goesOn()) {
      return null;
    }
    boolean looksUp = connects && frames.contains("java.net.InetAddress");
    Reading reading = new Reading(wait.since, Stacks.callerOf(requester, frames), looksUp);
    readings.put(wait.waiter, reading);
    return reading;
  }

  private static final class Reading {
    final long since;
    final @Nullable String caller;
    final boolean looksUpAName;

    Reading(long since, @Nullable String caller, boolean looksUpAName) {
      this.since = since;
      this.caller = caller;
      this.looksUpAName = looksUpAName;
    }
  }
}
