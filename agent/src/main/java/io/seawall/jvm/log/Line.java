package io.seawall.jvm.log;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of the log, with the time at which it was made. */
public final class Line {
  private static final int LONGEST_TEXT = 4_000;

  final Level level;
  final long epochMillis;
  public final String text;

  /** What the text says, and the trace, for a program to read. */
  final Map<String, String> fields;

  Line(Level level, long epochMillis, String text, Map<String, String> fields) {
    this.level = level;
    this.epochMillis = epochMillis;
    this.text = shown(text);
    this.fields = fields;
  }

  static Line of(Level level, String text) {
    return new Line(
        level, System.currentTimeMillis(), text, Collections.<String, String>emptyMap());
  }

  public static Line warning(String text) {
    return of(Level.WARN, text);
  }

  /** A copy with one more field, unless there is no value. */
  public Line with(String name, @Nullable String value) {
    if (value == null) {
      return this;
    }
    Map<String, String> more = new LinkedHashMap<>(fields);
    more.put(name, shown(value));
    return new Line(level, epochMillis, text, more);
  }

  /** A copy with more text, and the same time. */
  public Line followedBy(String more) {
    return new Line(level, epochMillis, text + more, fields);
  }

  /** A name that holds a line break must not forge a second line. */
  private static String shown(String text) {
    return Text.printable(
        text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
  }
}
