package io.seawall.policy.match;

/**
 * The kinds of pattern, in which {@code *} stays between two separators and {@code **} crosses
 * them. A pattern is only its text, since a file may hold a million. Matching allocates nothing,
 * and backtracks only to the last {@code *} and the last {@code **}.
 */
enum Glob {
  /** For hosts and databases: {@code *} is any run of characters, and letter case is ignored. */
  NAME(Glob.NONE),

  /** A class's name covers its nested classes and lambdas. */
  CLASS('.'),
  /** A method's name, which never has the separator. */
  METHOD('#'),

  /** {@code /x/**} is {@code /x}, alone or followed by a slash and anything. */
  PATH('/'),

  /** A path whose trailing slash, if it has one, is left out. */
  TIDY_PATH('/');

  private static final int NONE = -1;

  /** Comparing two patterns may take the product of their lengths. Past this it is not tried. */
  private static final int MOST_STEPS = 50_000;

  private final int separator;

  Glob(int separator) {
    this.separator = separator;
  }

  /** What every text that it matches begins with, letter case apart. */
  String literalStart(String pattern) {
    int star = pattern.indexOf('*');
    return pattern.substring(0, Math.min(star < 0 ? pattern.length() : star, endOf(pattern)));
  }

  boolean matches(String pattern, String text) {
    int end = endOf(pattern);
    return matches(pattern, 0, end, tailOf(pattern, end), text);
  }

  /** For a pattern that is part of a longer text. */
  boolean matches(String pattern, int start, int end, String text) {
    return matches(pattern, start, end, NONE, text);
  }

  /** The tail is a character at which the text may go on after the pattern has ended. */
  private boolean matches(String pattern, int start, int end, int tail, String text) {
    int p = start;
    int t = 0;
    int afterStar = NONE;
    int starEnd = 0;
    int afterDouble = NONE;
    int doubleEnd = 0;
    boolean wholeSegments = false;
    while (true) {
      if (p == end) {
        if (t == text.length() || text.charAt(t) == tail) {
          return true;
        }
      } else if (pattern.charAt(p) == '*') {
        int first = p;
        while (p < end && pattern.charAt(p) == '*') {
          p++;
        }
        if (p - first == 1) {
          afterStar = p;
          starEnd = t;
        } else {
          // Between two separators it may stand for no segment at all.
          wholeSegments =
              (first == start || pattern.charAt(first - 1) == separator)
                  && p < end
                  && pattern.charAt(p) == separator;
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
  boolean matchesAllOf(String pattern, String other) {
    int end = endOf(other);
    String body = other.substring(0, end);
    String slash = String.valueOf((char) separator);
    // More segments than the pattern can spell out.
    StringBuilder deep = new StringBuilder("\0");
    for (int left = separator == NONE ? 0 : count(pattern, (char) separator) + 2;
        left > 0;
        left--) {
      deep.append(slash).append('\0');
    }
    if ((long) pattern.length() * (end + count(body, '*') / 2 * deep.length()) > MOST_STEPS) {
      return pattern.equals(other);
    }
    String widest = body.replace("**", deep).replace('*', '\0');
    String narrowest = body.replace("**" + slash, "").replace("**", "").replace("*", "");
    int tail = tailOf(other, end);
    return matches(pattern, narrowest)
        && matches(pattern, widest)
        && (tail == NONE
            || tail == tailOf(pattern, endOf(pattern))
            || matches(pattern, widest + (char) tail + deep));
  }

  /** Where the part ends that is matched character by character. */
  private int endOf(String pattern) {
    int end = pattern.length();
    if (this == TIDY_PATH && end > 1 && pattern.charAt(end - 1) == '/') {
      end--;
    }
    return separator == '/' && pattern.startsWith("/**", end - 3) ? end - 3 : end;
  }

  private int tailOf(String pattern, int end) {
    return this == CLASS ? '$' : pattern.length() - end >= 3 ? '/' : NONE;
  }

  private static int count(String text, char wanted) {
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      count += text.charAt(i) == wanted ? 1 : 0;
    }
    return count;
  }

  private boolean same(char a, char b) {
    return a == b || (this == NAME && Character.toLowerCase(a) == Character.toLowerCase(b));
  }
}
