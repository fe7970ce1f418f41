package io.seawall.policy.yaml;

import java.math.BigDecimal;
import java.util.Locale;

/** Reads numbers, percentages and durations. Each reader gives a negative value for other text. */
public final class Quantities {
  private static final int INVALID = -1;
  private static final long LONGEST_MILLIS = 720 * 3_600_000L;

  private Quantities() {}

  /** Digits with at most one decimal point: no sign, exponent or separator. */
  static double number(String text) {
    int end = numberEnd(text, 0);
    boolean valid =
        end > 0
            && end == text.length()
            && text.indexOf('.') == text.lastIndexOf('.')
            && !text.endsWith(".");
    return valid ? Double.parseDouble(text) : INVALID;
  }

  static double percent(String text) {
    return text.endsWith("%") ? number(text.substring(0, text.length() - 1).trim()) : INVALID;
  }

  /** Reads {@code 1.5s}, {@code 2 seconds}, {@code 1m30s} and {@code PT2S}, to the millisecond. */
  public static long nanos(String written) {
    String text = written.toLowerCase(Locale.ROOT);
    int at = text.startsWith("pt") ? 2 : 0;
    double millis = 0;
    long previousUnit = Long.MAX_VALUE;
    do {
      int unitStart = numberEnd(text, at);
      int unitEnd = unitStart;
      while (unitEnd < text.length() && !isNumeric(text.charAt(unitEnd))) {
        unitEnd++;
      }
      double amount = number(text.substring(at, unitStart));
      long unit = millisIn(text.substring(unitStart, unitEnd).trim());
      if (amount < 0 || unit < 0 || unit >= previousUnit) {
        return INVALID;
      }
      millis += amount * (double) unit;
      previousUnit = unit;
      at = unitEnd;
    } while (at < text.length());
    boolean inRange = millis == 0 || (millis >= 1 && Math.round(millis) <= LONGEST_MILLIS);
    return inRange ? Math.round(millis) * 1_000_000 : INVALID;
  }

  /** Reads {@code 100/s}, {@code 600 / min}, {@code 5/10s} and {@code 100 per second}. */
  static double perHour(String written) {
    String text = written.toLowerCase(Locale.ROOT).replace(" per ", "/");
    int slash = text.indexOf('/');
    String period = text.substring(slash + 1).trim();
    long nanos = nanos(numberEnd(period, 0) == 0 ? "1" + period : period);
    return slash < 0 || nanos <= 0
        ? INVALID
        : number(text.substring(0, slash).trim()) * (3600e9 / (double) nanos);
  }

  /** In the shortest unit that holds a whole number of calls. */
  static String formatRate(double perHour) {
    double rounded = Math.rint(perHour * 1000) / 1000;
    return rounded % 3600 == 0
        ? format(rounded / 3600) + "/s"
        : rounded % 60 == 0 ? format(rounded / 60) + "/m" : format(rounded) + "/h";
  }

  static String format(double number) {
    return number == Math.rint(number)
        ? Long.toString((long) number)
        : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  private static long millisIn(String unit) {
    switch (unit) {
      case "ms":
      case "msec":
      case "millis":
      case "millisecond":
      case "milliseconds":
        return 1;
      case "s":
      case "sec":
      case "secs":
      case "second":
      case "seconds":
        return 1_000;
      case "m":
      case "min":
      case "mins":
      case "minute":
      case "minutes":
        return 60_000;
      case "h":
      case "hr":
      case "hrs":
      case "hour":
      case "hours":
        return 3_600_000;
      case "d":
      case "day":
      case "days":
        return 86_400_000;
      default:
        return INVALID;
    }
  }

  private static int numberEnd(String text, int start) {
    int end = start;
    while (end < text.length() && isNumeric(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isNumeric(char c) {
    return c == '.' || (c >= '0' && c <= '9');
  }
}
