package io.seawall.it.soak;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the bank believes happened, from the line that it prints for each operation. */
final class Books {
  private final Map<String, Set<Long>> ids = new HashMap<>();
  private final Map<String, Integer> endings = new TreeMap<>();
  private final Map<String, Long> longestMillis = new TreeMap<>();

  void enter(String line) {
    String[] words = line.split(" ", 4);
    String kind = words[0];
    String outcome = words[3].split(" ", 2)[0];
    ids.computeIfAbsent(kind + " " + outcome, key -> new HashSet<>()).add(Long.valueOf(words[1]));
    endings.merge(kind + " " + words[3].split(" <- (?!\\w+ seawall)", 2)[0], 1, Integer::sum);
    longestMillis.merge(kind, Long.valueOf(words[2]), Math::max);
  }

  Set<Long> ids(String kind, String outcome) {
    return ids.getOrDefault(kind + " " + outcome, Set.of());
  }

  Set<String> endings() {
    return endings.keySet();
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    endings.forEach((ending, count) -> lines.add("%8d %s".formatted(count, ending)));
    lines.add("Longest operation in ms: " + longestMillis);
    return String.join("\n", lines);
  }
}
