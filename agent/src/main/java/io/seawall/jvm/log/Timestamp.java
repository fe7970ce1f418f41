package io.seawall.jvm.log;

/**
 * Times in UTC, as in RFC 3339. The JDK's formatters take tens of milliseconds to load, and its
 * calendars fix the default time zone before the application has set it.
 */
public final class Timestamp {
  private static final long MILLIS_A_DAY = 86_400_000;
  private static final String SEPARATORS = "--T::.Z";
  private static final int[] DIGITS = {4, 2, 2, 2, 2, 2, 3};

  private Timestamp() {}

  /** Such as {@code 2031-02-03T04:05:06.007Z}. */
  public static String of(long epochMillis) {
    long days = Math.max(0, epochMillis) / MILLIS_A_DAY;
    long millis = Math.max(0, epochMillis) % MILLIS_A_DAY;
    int year = 1970;
    int month = 1;
    while (days >= daysIn(year, month)) {
      days -= daysIn(year, month);
      year += month / 12;
      month = month % 12 + 1;
    }
    long[] parts = {
      year,
      month,
      days + 1,
      millis / 3_600_000,
      millis / 60_000 % 60,
      millis / 1_000 % 60,
      millis % 1_000
    };
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < parts.length; i++) {
      String padded = "000" + parts[i];
      text.append(padded.substring(padded.length() - DIGITS[i])).append(SEPARATORS.charAt(i));
    }
    return text.toString();
  }

  private static int daysIn(int year, int month) {
    if (month == 2) {
      return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    }
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
  }
}
