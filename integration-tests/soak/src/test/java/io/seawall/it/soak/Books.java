package io.seawall.it.soak;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the bank believes happened, from the line that it prints for each call. */
final class Books {
  /** The numbers of one client's writes that its server's store contradicts. */
  record Audit(BitSet doubled, BitSet lost, List<Integer> unexplained) {}

  private final Map<String, BitSet> writes = new HashMap<>();
  private final Map<String, Integer> endings = new TreeMap<>();
  private final Map<String, Integer> longestMillis = new HashMap<>();

  synchronized void enter(String line) {
    String[] words = line.split(" ", -1);
    String client = words[0];
    if (words[1].equals("write")) {
      writes(client, words[4]).set(Integer.parseInt(words[2]));
    }
    endings.merge(String.join(" ", client, words[1], words[4], words[5]), 1, Integer::sum);
    longestMillis.merge(client, Integer.valueOf(words[3]), Math::max);
  }

  /** Counts the calls whose "read|write outcome reason" matches. */
  synchronized int count(String client, String pattern) {
    return endings.entrySet().stream()
        .filter(ending -> ending.getKey().matches(client + " " + pattern))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  synchronized int longestMillis(String client) {
    return longestMillis.get(client);
  }

  synchronized Audit audit(String client, List<Integer> stored) {
    BitSet done = writes(client, "done");
    BitSet unknown = writes(client, "unknown");
    BitSet seen = new BitSet();
    BitSet doubled = new BitSet();
    stored.stream().filter(id -> id > 0).forEach(id -> (seen.get(id) ? doubled : seen).set(id));
    BitSet lost = (BitSet) done.clone();
    lost.andNot(seen);
    return new Audit(
        doubled,
        lost,
        stored.stream().filter(id -> id < 0 || !(done.get(id) || unknown.get(id))).toList());
  }

  private BitSet writes(String client, String outcome) {
    return writes.computeIfAbsent(client + " " + outcome, key -> new BitSet());
  }

  @Override
  public synchronized String toString() {
    StringBuilder lines = new StringBuilder();
    endings.forEach((ending, count) -> lines.append("%8d %s%n".formatted(count, ending)));
    return lines.toString();
  }
}
