package io.seawall.monitor.report;

import io.seawall.guard.WaitPhase;
import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts waiting calls into a bounded number of groups. */
public final class WaitingList {
  static final int MOST_GROUPS = 100;
  static final int MOST_THREADS = 5;

  private final Map<List<String>, WaitingCalls> groups = new LinkedHashMap<>();

  /**
   * Adds one call. The oldest should come first, since only the first get a group of their own and
   * have their threads named.
   *
   * @param ageMillis or {@link WaitingCalls#UNKNOWN_AGE}
   * @param thread the name of the thread that it blocks, as it is, or null for none
   */
  public void add(
      String destination,
      @Nullable WaitPhase phase,
      String caller,
      long ageMillis,
      @Nullable String thread) {
    WaitingCalls group = groupOf(destination, phase == null ? "" : phase.word, caller);
    group.count++;
    group.oldestMillis = Math.max(group.oldestMillis, ageMillis);
    if (thread != null && group.threadCount++ < MOST_THREADS) {
      group.threads.add(Text.threadName(thread));
    }
  }

  /** Adds a group from another list. */
  public void add(WaitingCalls calls) {
    WaitingCalls group = groupOf(calls.destination, calls.phase, calls.caller);
    group.count += calls.count;
    group.threadCount += calls.threadCount;
    group.oldestMillis = Math.max(group.oldestMillis, calls.oldestMillis);
    calls.threads.stream().limit(MOST_THREADS - group.threads.size()).forEach(group.threads::add);
  }

  /** The one that has waited longest comes first. */
  public List<WaitingCalls> groups() {
    List<WaitingCalls> sorted = new ArrayList<>(groups.values());
    sorted.sort(Comparator.comparingLong((WaitingCalls group) -> group.oldestMillis).reversed());
    return sorted;
  }

  private WaitingCalls groupOf(String destination, String phase, String caller) {
    List<String> key = Arrays.asList(destination, phase, caller);
    if (groups.size() >= MOST_GROUPS && !groups.containsKey(key)) {
      key = Arrays.asList(Traffic.OVERFLOW, "", Caller.UNKNOWN);
    }
    return groups.computeIfAbsent(key, WaitingList::emptyGroup);
  }

  private static WaitingCalls emptyGroup(List<String> key) {
    WaitingCalls group = new WaitingCalls();
    group.destination = key.get(0);
    group.phase = key.get(1);
    group.caller = key.get(2);
    return group;
  }
}
