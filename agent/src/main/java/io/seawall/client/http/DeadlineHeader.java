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
  private @Nullable Destination firstHost;
  private List<String> own = emptyList();
  private @Nullable List<String> ours;

  DeadlineHeader(String name, HttpAttempt<?> attempt) {
    this.name = name;
    this.attempt = attempt;
  }

  /**
   * The header's values for a request that goes out now. {@code present} is what it has so far: the
   * application's values, or ours from the request before a redirect.
   */
  public synchronized List<String> valuesFor(Destination host, List<String> present) {
    if (!present.equals(ours)) {
      own = present;
    }
    if (firstHost == null) {
      firstHost = host;
    }
    if (!host.equals(firstHost) || !replaces(own)) {
      return own;
    }
    ours = singletonList(Long.toString(millisLeft()));
    return ours;
  }

  /**
   * Whether ours is shorter than all the application's values. With 800 ms left it replaces {@code
   * 5000}, but neither {@code 500} nor {@code 5s}, whose unit we do not know.
   */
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
