package io.seawall.command.stuck;

import io.seawall.guard.WaitPhase;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.WaitingCalls;
import io.seawall.monitor.report.WaitingList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds to a report the waiting calls that only the thread stacks show. */
public final class Merge {
  private static final long SHORT_MILLIS = 1_000;

  /** How many of each group's asynchronous calls have not been matched with a thread. */
  private final IdentityHashMap<WaitingCalls, Long> threadless = new IdentityHashMap<>();

  private Merge(List<WaitingCalls> listed) {
    listed.forEach(group -> threadless.put(group, group.count - group.threadCount));
  }

  /** The threads are those whose calls the report already has. */
  public static void into(Report report, Set<Long> listedThreads, Snapshot snapshot) {
    Merge merge = new Merge(report.waiting);
    WaitingList unlisted = new WaitingList();
    int count = 0;
    boolean inferred = false;
    for (Wait wait : snapshot.waits) {
      // The agent is asked after the dump, by when a short call of its own has ended.
      boolean hasEnded =
          !report.mode.isEmpty()
              && wait.stack.has("io.seawall.call.Call.")
              && wait.leastMillis < SHORT_MILLIS;
      if (!listedThreads.contains(wait.stack.id) && !hasEnded && !merge.servesAListedCall(wait)) {
        unlisted.add(wait.destination, wait.phase, wait.caller, wait.leastMillis, wait.stack.name);
        count++;
        inferred |= wait.destination.startsWith(Snapshot.PROBABLY);
      }
    }
    if (count > 0) {
      report.remarks.add(
          (report.waiting.isEmpty()
                  ? "The waiting calls are"
                  : "Of the waiting calls, " + count + (count == 1 ? " is" : " are"))
              + " known only from thread stacks. Such a call may be older than shown.");
    }
    if (inferred) {
      report.remarks.add(
          "\"Probably\" marks a destination that is inferred from the open connections.");
    }
    report.waiting.addAll(unlisted.groups());
    if (report.waiting.isEmpty()) {
      report.remarks.add(
          report.mode.isEmpty()
              ? "No call is seen waiting. Thread stacks do not show asynchronous calls."
              : "No call is seen waiting.");
    }
    report.waiting.sort(
        Comparator.comparingLong((WaitingCalls group) -> group.oldestMillis).reversed());
    report.openConnections.addAll(snapshot.describeConnections());
  }

  /** To the agent a call is asynchronous also where a client's thread, or the caller, awaits it. */
  private boolean servesAListedCall(Wait wait) {
    for (Map.Entry<WaitingCalls, Long> group : threadless.entrySet()) {
      if (group.getValue() > 0 && fits(wait, group.getKey())) {
        group.setValue(group.getValue() - 1);
        return true;
      }
    }
    return false;
  }

  private static boolean fits(Wait wait, WaitingCalls group) {
    if (wait.connection != null) {
      // The agent has the host as the application wrote it, so only the ports can be compared.
      return group.destination.matches(".*:" + wait.connection.peer.getPort() + "\\b.*")
          && wait.stack.has("io.seawall.");
    }
    boolean mayBeItsCaller =
        wait.stack.has("io.seawall.")
            || group.caller.equals(wait.caller)
            || group.caller.equals(Caller.UNKNOWN);
    return mayBeItsCaller && (wait.phase != WaitPhase.POOL || group.phase.equals(wait.phase.word));
  }
}
