package io.seawall.client.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request header that tells a server how many milliseconds its caller will wait. */
public final class DeadlineHeader {
  public final String name;
  public final String value;

  private DeadlineHeader(String name, long millis) {
    this.name = name;
    value = Long.toString(millis);
  }

  /** Null if one of the application's own values is no longer, or is no number that we know. */
  static @Nullable DeadlineHeader of(String name, long nanosLeft, List<String> own) {
    // To many servers 0 means no limit.
    long millis = Math.max(1, NANOSECONDS.toMillis(nanosLeft));
    for (String value : own) {
      if (!isMoreThan(value, millis)) {
        return null;
      }
    }
    return new DeadlineHeader(name, millis);
  }

  private static boolean isMoreThan(String value, long millis) {
    try {
      return new BigInteger(value.trim()).compareTo(BigInteger.valueOf(millis)) > 0;
    } catch (NumberFormatException inAnotherUnit) {
      return false;
    }
  }
}
