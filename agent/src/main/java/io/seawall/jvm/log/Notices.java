package io.seawall.jvm.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lines that are said once. Some hold a name that may vary without end, so there is a cap. Each
 * sort of line has its own, so that a flood of one silences no other.
 */
final class Notices {
  static final int MOST_OF_A_SORT = 200;
  private static final int MOST = 2_000;

  /** Lines are of one sort if this much of them is alike, as with "cannot rewrite". */
  private static final int START = 14;

  private final Set<String> said = new LinkedHashSet<>();
  private final Map<String, Integer> counts = new HashMap<>();

  /** What to say now, if anything. */
  synchronized @Nullable String add(String text) {
    if (said.contains(text) || said.size() >= MOST) {
      return null;
    }
    String sort = text.substring(0, Math.min(START, text.length()));
    int count = counts.getOrDefault(sort, 0) + 1;
    if (count > MOST_OF_A_SORT) {
      return null;
    }
    counts.put(sort, count);
    said.add(text);
    return count < MOST_OF_A_SORT ? text : text + " (further lines of this sort are left out)";
  }

  synchronized List<String> all() {
    return new ArrayList<>(said);
  }
}
