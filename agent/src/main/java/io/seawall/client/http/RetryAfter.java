package io.seawall.client.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads Retry-After as servers really send it. In doubt it takes the longer pause. */
final class RetryAfter {
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d*)?");

  private RetryAfter() {}

  /** The longest pause that any of the values asks for, or 0. */
  static long nanos(List<String> values, long nowEpochMillis) {
    long longest = 0;
    for (String value : values) {
      longest = Math.max(longest, untilDate(value.trim(), nowEpochMillis));
      // A proxy may have joined two headers with a comma.
      for (String part : value.split(",", -1)) {
        if (NUMBER.matcher(part.trim()).matches()) {
          long seconds = (long) Math.ceil(Double.parseDouble(part.trim()));
          longest = Math.max(longest, SECONDS.toNanos(seconds));
        }
      }
    }
    return longest;
  }

  private static long untilDate(String value, long nowEpochMillis) {
    try {
      ZonedDateTime date = ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME);
      return MILLISECONDS.toNanos(date.toInstant().toEpochMilli() - nowEpochMillis);
    } catch (DateTimeParseException notADate) {
      return 0;
    }
  }
}
