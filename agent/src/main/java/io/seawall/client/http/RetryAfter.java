package io.seawall.client.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Retry-After as servers really send it. In doubt it takes the longer pause. */
final class RetryAfter {
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d*)?");
  private static final String TIME = "(?<time>\\d\\d:\\d\\d:\\d\\d)";
  private static final String ZONE = "(?: (?<offset>[+-]\\d{4}))?";

  /** HTTP's three forms of a date, without the weekday, which adds nothing and can be wrong. */
  private static final Pattern[] DATES = {
    Pattern.compile("(?<day>\\d\\d?)[ -](?<month>\\w{3})[ -](?<year>\\d{4}|\\d\\d) " + TIME + ZONE),
    Pattern.compile("(?<month>\\w{3})  ?(?<day>\\d\\d?) " + TIME + " (?<year>\\d{4})" + ZONE)
  };

  private RetryAfter() {}

  /** The longest pause that any of the values asks for, or 0. */
  static long nanos(List<String> values, long nowEpochMillis) {
    long longest = 0;
    for (String value : values) {
      // A proxy may have joined two headers with a comma.
      for (String part : value.split(",", -1)) {
        longest = Math.max(longest, nanos(part.trim(), nowEpochMillis));
      }
    }
    return longest;
  }

  private static long nanos(String value, long nowEpochMillis) {
    if (NUMBER.matcher(value).matches()) {
      return SECONDS.toNanos((long) Math.ceil(Double.parseDouble(value)));
    }
    for (Pattern form : DATES) {
      Matcher date = form.matcher(value);
      if (date.find()) {
        return until(date, nowEpochMillis);
      }
    }
    return 0;
  }

  private static long until(Matcher date, long nowEpochMillis) {
    String year = date.group("year");
    if (year.length() == 2) {
      year = (year.compareTo("70") < 0 ? "20" : "19") + year;
    }
    String offset = date.group("offset") != null ? date.group("offset") : "GMT";
    String usual =
        String.join(" ", date.group("day"), date.group("month"), year, date.group("time"), offset);
    try {
      OffsetDateTime then = OffsetDateTime.parse(usual, DateTimeFormatter.RFC_1123_DATE_TIME);
      return MILLISECONDS.toNanos(then.toInstant().toEpochMilli() - nowEpochMillis);
    } catch (DateTimeParseException notADate) {
      return 0;
    }
  }
}
