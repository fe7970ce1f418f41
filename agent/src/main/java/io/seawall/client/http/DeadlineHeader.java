package io.seawall.client.http;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.policy.destination.Destination;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The request header that tells a server how many milliseconds its caller will wait, over the
 * requests of one attempt. Only the host that the first of them goes to is told.
 */
public final class DeadlineHeader {
  public final String name;
  private final HttpAttempt<?> attempt;
  private @Nullable Destination told;
  private List<String> own = emptyList();
  private @Nullable List<String> ours;

  DeadlineHeader(String name, HttpAttempt<?> attempt) {
    this.name = name;
    this.attempt = attempt;
  }

  /** The values for a request that goes out now, and has these. They may be ours from before. */
  public synchronized List<String> valuesFor(Destination host, List<String> present) {
    if (!present.equals(ours)) {
      own = present;
    }
    if (told == null) {
      told = host;
    }
    if (!host.equals(told) || !replaces(own)) {
      return own;
    }
    ours = singletonList(Long.toString(millisLeft()));
    return ours;
  }

  /** False if one of the application's own values is no longer, or is no number that we know. */
  public boolean replaces(List<String> values) {
    long millis = millisLeft();
    return attempt.nanosLeft() != NONE
        && values.stream().allMatch(value -> isMoreThan(value, millis));
  }

  /** To many servers 0 means no limit. */
  private long millisLeft() {
    return Math.max(1, NANOSECONDS.toMillis(attempt.nanosLeft()));
  }

  private static boolean isMoreThan(String value, long millis) {
    try {
      return new BigInteger(value.trim()).compareTo(BigInteger.valueOf(millis)) > 0;
    } catch (NumberFormatException inAnotherUnit) {
      return false;
    }
  }
}
