package io.seawall.monitor.drill;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.Wait;
import io.seawall.guard.Witness;
import io.seawall.monitor.drill.Findings.Bystander;
import io.seawall.monitor.drill.Findings.Flow;
import io.seawall.monitor.report.Traffic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;

/** Follows all calls through a drill: before the stall, in it, and until they have recovered. */
public final class Tally implements Witness {
  /** A recovery counts once nothing has gone wrong for this long. */
  static final long QUIET_NANOS = SECONDS.toNanos(2);

  private static final long LEAST_PATIENCE = SECONDS.toNanos(10);
  private static final long LONGEST_OPEN_BREAKER = MINUTES.toNanos(5);

  /** A thread that has waited less may be on its way into a call, or out of one. */
  private static final long UNGUARDED_NANOS = MILLISECONDS.toNanos(500);

  private static final int MOST_WAITS = 100_000;
  private static final int MOST_OTHERS = 20;

  private final Server server;
  private final LongSupplier clock;
  private final long start;
  private final Findings found = new Findings();
  private final Map<Permit, Pending> waits = new HashMap<>();

  /** The named method that each thread is in. */
  private final Map<Thread, Pending> methods = new HashMap<>();

  private final Set<Thread> callers = Collections.newSetFromMap(new WeakHashMap<>());
  private final Set<Guard> methodsOfTheServer = new HashSet<>();
  private boolean hasBegun;
  private long stallStart;
  private long stallEnd;

  public Tally(Server server, LongSupplier clock) {
    this.server = server;
    this.clock = clock;
    start = clock.getAsLong();
  }

  /** The stall has begun, and lasts until this time. */
  public synchronized void stallsUntil(long end, long length) {
    hasBegun = true;
    stallStart = clock.getAsLong();
    stallEnd = end;
    found.leadIn = stallStart - start;
    found.stall = length;
    found.patience = Math.max(LEAST_PATIENCE, length);
  }

  @Override
  public synchronized void began(Permit permit, Role role) {
    long now = clock.getAsLong();
    if (Pending.isMadeByApplications(role)) {
      callers.add(Thread.currentThread());
    }
    Pending wait = new Pending(permit, role, now, callers.contains(Thread.currentThread()));
    found.wasTriedAfter |= isOver(now) && wait.isTheApplications(now) && isOfTheServer(wait.guard);
    Pending method = methods.get(wait.caller);
    boolean isLeftToTheMethod = wait.limit == NONE && method != null && method.limit != NONE;
    if (waits.size() >= MOST_WAITS
        || (isLeftToTheMethod && server.serves(wait.guard.destination))) {
      return;
    }
    waits.put(permit, wait);
    if (wait.hasNoAddress() && (method == null || method.limit == NONE)) {
      methods.put(wait.caller, wait);
    }
    if (permit.isRetry() && isStalled(now) && isOfTheServer(permit.guard)) {
      // The attempt before was counted as it ended.
      found.freed--;
      found.calls--;
    }
  }

  /** A write of this thread's is being held. */
  public synchronized void held(Thread writer) {
    found.heldAWrite = true;
    Pending method = methods.get(writer);
    if (method != null
        && waits.values().stream().noneMatch(wait -> wait.caller == writer && isStallable(wait))) {
      method.reachedTheServer = true;
      methodsOfTheServer.add(method.guard);
    }
  }

  @Override
  public void answered(Permit permit, boolean withAnError) {
    finish(permit, withAnError ? Outcome.FAILURE : Outcome.SUCCESS, true);
  }

  @Override
  public void ended(Permit permit, Outcome outcome) {
    finish(permit, outcome, outcome == Outcome.SUCCESS);
  }

  private synchronized void finish(Permit permit, Outcome outcome, boolean answered) {
    Pending wait = waits.remove(permit);
    if (wait == null) {
      return;
    }
    methods.remove(wait.caller, wait);
    long now = clock.getAsLong();
    boolean good = outcome == Outcome.SUCCESS || outcome == Outcome.DECLINED;
    if (!wait.isTheApplications(now)) {
      return;
    }
    if (!isStallable(wait)) {
      countBystander(wait, now, good);
    } else if (isStalled(now)) {
      endInTheStall(wait, now, outcome, answered);
    } else if (hasBegun && wait.created - stallEnd < 0) {
      judge(wait, now);
    }
    if (isOver(now)) {
      followRecovery(wait, now, outcome, answered);
    }
  }

  private void endInTheStall(Pending wait, long now, Outcome outcome, boolean answered) {
    if (!answered) {
      judge(wait, now);
      boolean felt = outcome == Outcome.FAILURE || wait.isFelt(now);
      found.freed += felt ? 1 : 0;
    } else if (wait.role == Role.CALL
        && wait.created - stallStart > 0
        && wait.guard.destination.addresses.size() == 1) {
      found.calls++;
      found.slippedPast++;
    }
  }

  /** For an attempt that the stall has kept from its answer. */
  private void judge(Pending wait, long now) {
    found.calls++;
    found.longestWait = Math.max(found.longestWait, now - Math.max(wait.callStart, stallStart));
    found.limits.merge(wait.guard, wait.limit, Math::max);
    if (wait.hasOverrun(now)) {
      found.overrun.add(wait.guard);
    }
  }

  private void followRecovery(Pending wait, long now, Outcome outcome, boolean answered) {
    if (wait.isIncoming()) {
      // A service that always fails some requests must not fail the drill by that.
      if (outcome == Outcome.FAILURE && found.incoming.before.failed == 0) {
        found.incomingFailuresAfter++;
        found.recovery = Findings.NEVER;
      }
    } else if (!isOfTheServer(wait.guard)) {
      return;
    } else if (outcome == Outcome.FAILURE) {
      found.failuresAfter++;
      // An error that the server sent shows no recovery, but undoes none.
      found.recovery = answered ? found.recovery : Findings.NEVER;
    } else if (outcome != Outcome.IGNORED && wait.isACall()) {
      if (found.recovery == Findings.NEVER && now - stallEnd < patience()) {
        found.recovery = now - stallEnd;
      }
    }
  }

  private void countBystander(Pending wait, long now, boolean good) {
    if (!wait.isACall() || (hasBegun && wait.created - stallEnd >= 0)) {
      return;
    }
    Bystander bystander = wait.isIncoming() ? found.incoming : other(wait.guard);
    Flow flow = hasBegun ? bystander.during : bystander.before;
    flow.ended++;
    flow.failed += good ? 0 : 1;
    flow.longest = Math.max(flow.longest, now - wait.callStart);
  }

  private Bystander other(Guard guard) {
    String name = guard.destination.toString();
    boolean fits = found.others.size() < MOST_OTHERS || found.others.containsKey(name);
    return found.others.computeIfAbsent(fits ? name : Traffic.OVERFLOW, key -> new Bystander());
  }

  @Override
  public synchronized void problem(Guard guard, Problem problem) {
    long now = clock.getAsLong();
    if (!isOfTheServer(guard)) {
      return;
    }
    if (isStalled(now)) {
      found.timeouts += problem.isTimeout() ? 1 : 0;
      found.refusals += problem.isTimeout() ? 0 : 1;
    } else if (isOver(now) && (problem.isTimeout() || problem.reason == Problem.Reason.BREAKER)) {
      found.refusalsAfter += problem.isTimeout() ? 0 : 1;
      found.recovery = Findings.NEVER;
    }
  }

  @Override
  public synchronized void usedALostConnection(Guard guard) {
    if (isOver(clock.getAsLong()) && isOfTheServer(guard)) {
      found.lostConnectionsAfter++;
      found.recovery = Findings.NEVER;
    }
  }

  /** Notes how many of the calls that wait now do so for the stall. */
  public synchronized void sample(List<Wait> waiting) {
    long now = clock.getAsLong();
    List<Pending> stalled = stalledWaits();
    stalled.removeIf(wait -> !wait.isFelt(now));
    // A pool's own threads are in that list too, and are not the application's.
    Set<Thread> threads = stalled.stream().map(wait -> wait.caller).collect(toSet());
    threads.retainAll(waiting.stream().map(wait -> wait.thread).collect(toSet()));
    found.mostCalls = Math.max(found.mostCalls, stalled.size());
    found.mostThreads = Math.max(found.mostThreads, threads.size());
  }

  /** Whether no call explains why this thread has waited on the server since that time. */
  public synchronized boolean isUnguarded(Thread writer, long since, List<Wait> waiting) {
    return clock.getAsLong() - since > UNGUARDED_NANOS
        && waiting.stream().noneMatch(wait -> wait.thread == writer && isTimed(wait))
        && waits.values().stream()
            .noneMatch(
                wait -> wait.caller == writer && wait.role != Role.DIAL && isStallable(wait));
  }

  /** As a wait for rows may be, which has no permit. */
  private static boolean isTimed(Wait wait) {
    return wait.waiter.waitsUnder().policy.timeout.oneAttemptNanos != NONE;
  }

  /** For each thread that {@link #isUnguarded}, and waits on its socket. */
  public synchronized void waitUnguarded(List<String> callers, long longest) {
    found.unguardedCallers.addAll(callers);
    found.mostCalls += callers.size();
    found.mostThreads += callers.size();
    found.longestWait = Math.max(found.longestWait, longest);
  }

  /** Asked after the stall: whether there is nothing more to wait for. */
  public synchronized boolean isSettled() {
    long since = clock.getAsLong() - stallEnd;
    if (!found.heldAWrite || (found.calls == 0 && stalledWaits().isEmpty())) {
      return true;
    }
    // A recovery that began in time is given its whole quiet time.
    if (found.recovery != Findings.NEVER && since - found.recovery < QUIET_NANOS) {
      return false;
    }
    return since >= patience() || (found.recovery != Findings.NEVER && stalledWaits().isEmpty());
  }

  /** A breaker is not blamed for staying open as long as it was told to. */
  private long patience() {
    long open = 0;
    for (Guard guard : found.limits.keySet()) {
      open = Math.max(open, guard.policy.breaker == null ? 0 : guard.policy.breaker.openNanos);
    }
    return found.patience + Math.min(open, LONGEST_OPEN_BREAKER);
  }

  /** Call it once. */
  public synchronized Verdict verdict() {
    long now = clock.getAsLong();
    for (Pending wait : stalledWaits()) {
      judge(wait, now);
      found.stillWaiting++;
    }
    for (Pending wait : waits.values()) {
      if (!isStallable(wait) && wait.created - stallStart > 0) {
        countBystander(wait, now, true);
      }
    }
    methodsOfTheServer.forEach(guard -> found.others.remove(guard.destination.toString()));
    found.patience = patience();
    return new Verdict(server.address, found);
  }

  private List<Pending> stalledWaits() {
    long now = clock.getAsLong();
    List<Pending> stalled = new ArrayList<>();
    for (Pending wait : waits.values()) {
      if (wait.isTheApplications(now) && isStallable(wait) && wait.created - stallEnd < 0) {
        stalled.add(wait);
      }
    }
    return stalled;
  }

  private boolean isStallable(Pending wait) {
    return wait.reachedTheServer || server.serves(wait.guard.destination);
  }

  private boolean isOfTheServer(Guard guard) {
    return methodsOfTheServer.contains(guard) || server.serves(guard.destination);
  }

  private boolean isStalled(long now) {
    return hasBegun && now - stallEnd < 0;
  }

  private boolean isOver(long now) {
    return hasBegun && now - stallEnd >= 0;
  }
}
