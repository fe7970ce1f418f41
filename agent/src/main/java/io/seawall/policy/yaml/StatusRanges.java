package io.seawall.policy.yaml;

import io.seawall.policy.settings.Statuses;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** HTTP statuses as the file writes them: {@code 503}, {@code 5xx} or {@code 502-504}. */
final class StatusRanges {
  private static final int END = 600;
  private static final String[] TEXTS = new String[END];

  private StatusRanges() {}

  static boolean isRange(String text) {
    return bound(text, false) >= 100
        && bound(text, false) <= bound(text, true)
        && bound(text, true) < END;
  }

  static Statuses statuses(List<String> ranges) {
    return new Statuses(toSet(ranges));
  }

  /** In ascending order, with a whole class as {@code 5xx}. */
  static List<String> canonical(List<String> ranges) {
    BitSet set = toSet(ranges);
    List<String> texts = new ArrayList<>();
    int code = set.nextSetBit(0);
    while (code >= 0) {
      boolean wholeClass = code % 100 == 0 && set.nextClearBit(code) >= code + 100;
      texts.add(wholeClass ? code / 100 + "xx" : shared(code));
      code = set.nextSetBit(code + (wholeClass ? 100 : 1));
    }
    return texts;
  }

  /** A short range can stand for hundreds of codes, in each of 10,000 policies. */
  private static String shared(int code) {
    String text = TEXTS[code];
    if (text == null) {
      text = TEXTS[code] = Integer.toString(code);
    }
    return text;
  }

  private static BitSet toSet(List<String> ranges) {
    BitSet set = new BitSet(END);
    for (String range : ranges) {
      set.set(bound(range, false), bound(range, true) + 1);
    }
    return set;
  }

  private static int bound(String range, boolean upper) {
    int dash = range.indexOf('-');
    String code =
        (dash < 0 ? range : upper ? range.substring(dash + 1) : range.substring(0, dash)).trim();
    if (code.length() != 3) {
      return -1;
    }
    boolean wholeClass = code.regionMatches(true, 1, "xx", 0, 2);
    return (int) Quantities.number(wholeClass ? code.charAt(0) + (upper ? "99" : "00") : code);
  }
}
