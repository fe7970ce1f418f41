package io.seawall.policy.match;

/**
 * A pattern in which {@code *} stays between two separators and {@code **} crosses them. Matching
 * allocates nothing, and backtracks only to the last {@code *} and the last {@code **}.
 */
final class Glob {
  private static final int NONE = -1;

  private final String pattern;
  private final int separator;

  /** A character at which the text may go on after the pattern has ended. */
  private final int tail;

  private final boolean ignoreCase;

  private Glob(String pattern, int separator, int tail, boolean ignoreCase) {
    this.pattern = pattern;
    this.separator = separator;
    this.tail = tail;
    this.ignoreCase = ignoreCase;
  }

  /** For hosts and databases: {@code *} is any run of characters, and letter case is ignored. */
  static Glob name(String pattern) {
    return new Glob(pattern, NONE, NONE, true);
  }

  /** A class's name covers its nested classes and lambdas. */
  static Glob className(String pattern) {
    return new Glob(pattern, '.', '$', false);
  }

  /** {@code /x/**} is {@code /x}, alone or followed by a slash and anything. */
  static Glob path(String pattern) {
    return pattern.endsWith("/**")
        ? new Glob(pattern.substring(0, pattern.length() - 3), '/', '/', false)
        : new Glob(pattern, '/', NONE, false);
  }

  /** What every text that it matches begins with, letter case apart. */
  String literalStart() {
    int star = pattern.indexOf('*');
    return star < 0 ? pattern : pattern.substring(0, star);
  }

  boolean matches(String text) {
    int p = 0;
    int t = 0;
    int afterStar = NONE;
    int starEnd = 0;
    int afterDouble = NONE;
    int doubleEnd = 0;
    boolean wholeSegments = false;
    while (true) {
      if (p == pattern.length()) {
        if (t == text.length() || text.charAt(t) == tail) {
          return true;
        }
      } else if (pattern.charAt(p) == '*') {
        int first = p;
        while (p < pattern.length() && pattern.charAt(p) == '*') {
          p++;
        }
        if (p - first == 1) {
          afterStar = p;
          starEnd = t;
        } else {
          // Between two separators it may stand for no segment at all.
          wholeSegments = (first == 0 || isSeparator(first - 1)) && isSeparator(p);
          p += wholeSegments ? 1 : 0;
          afterDouble = p;
          doubleEnd = t;
          afterStar = NONE;
        }
        continue;
      } else if (t < text.length() && same(pattern.charAt(p), text.charAt(t))) {
        p++;
        t++;
        continue;
      }
      if (afterStar != NONE && starEnd < text.length() && text.charAt(starEnd) != separator) {
        p = afterStar;
        t = ++starEnd;
        continue;
      }
      int last = wholeSegments ? text.indexOf(separator, doubleEnd) : doubleEnd;
      if (afterDouble == NONE || last < 0 || last == text.length()) {
        return false;
      }
      doubleEnd = last + 1;
      p = afterDouble;
      t = doubleEnd;
      afterStar = NONE;
    }
  }

  /** Errs towards false. It tries the other pattern with wildcards that only a wildcard matches. */
  boolean matchesAllOf(Glob other) {
    String deep = separator == NONE ? "\0" : "\0" + (char) separator;
    for (int segments = 1; segments < pattern.length(); segments *= 2) {
      deep += deep;
    }
    String widest = other.pattern.replace("**", deep + "\0").replace('*', '\0');
    String slash = String.valueOf((char) separator);
    String narrowest = other.pattern.replace("**" + slash, "").replace("**", "").replace("*", "");
    return matches(widest)
        && matches(narrowest)
        && (other.tail == NONE || other.tail == tail || matches(widest + (char) other.tail + deep));
  }

  private boolean isSeparator(int index) {
    return index < pattern.length() && pattern.charAt(index) == separator;
  }

  private boolean same(char a, char b) {
    return a == b || (ignoreCase && Character.toLowerCase(a) == Character.toLowerCase(b));
  }
}
