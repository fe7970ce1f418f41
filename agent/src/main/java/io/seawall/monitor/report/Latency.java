package io.seawall.monitor.report;

import java.util.Arrays;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How long attempts took: a count for each bucket, which is known by its longest time in µs. */
public final class Latency {
  private static final long[] EMPTY = {};

  /** Each time and then its count, in ascending order. A report can hold millions. */
  private long[] pairs = EMPTY;

  private int end;

  /** A negative count takes attempts away, as far as there are any. */
  public void add(long micros, long count) {
    int at = end;
    while (at > 0 && pairs[at - 2] >= micros) {
      at -= 2;
    }
    if (at < end && pairs[at] == micros) {
      pairs[at + 1] += count;
      if (pairs[at + 1] <= 0) {
        end -= 2;
        System.arraycopy(pairs, at + 2, pairs, at, end - at);
      }
    } else if (count > 0) {
      pairs = end < pairs.length ? pairs : Arrays.copyOf(pairs, 2 * end + 2);
      System.arraycopy(pairs, at, pairs, at + 2, end - at);
      pairs[at] = micros;
      pairs[at + 1] = count;
      end += 2;
    }
  }

  public void add(Latency other) {
    merge(other, 1);
  }

  public void subtract(Latency other) {
    merge(other, -1);
  }

  /** A copy. */
  public NavigableMap<Long, Long> buckets() {
    NavigableMap<Long, Long> buckets = new TreeMap<>();
    for (int at = 0; at < end; at += 2) {
      buckets.put(pairs[at], pairs[at + 1]);
    }
    return buckets;
  }

  public long count() {
    return countAbove(-1);
  }

  public long countAbove(long micros) {
    long count = 0;
    for (int at = end; at > 0 && pairs[at - 2] > micros; at -= 2) {
      count += pairs[at - 1];
    }
    return count;
  }

  /** The time within which this many of each thousand attempts ended; 0 if there were none. */
  public long perMille(int share) {
    long left = (long) Math.ceil(count() * (double) share / 1000);
    for (int at = 0; at < end; at += 2) {
      left -= pairs[at + 1];
      if (left <= 0) {
        return pairs[at];
      }
    }
    return 0;
  }

  public long max() {
    return end == 0 ? 0 : pairs[end - 2];
  }

  private void merge(Latency other, int sign) {
    if (other.end == 0) {
      return;
    }
    Latency sum = new Latency();
    sum.pairs = new long[end + other.end];
    int ours = 0;
    for (int theirs = 0; ours < end || theirs < other.end; ) {
      if (theirs == other.end || (ours < end && pairs[ours] <= other.pairs[theirs])) {
        sum.add(pairs[ours], pairs[ours + 1]);
        ours += 2;
      } else {
        sum.add(other.pairs[theirs], sign * other.pairs[theirs + 1]);
        theirs += 2;
      }
    }
    pairs = sum.pairs;
    end = sum.end;
  }

  /** For people, such as {@code 0.42ms}, {@code 17ms} or {@code 2.5s}. */
  public static String format(long micros) {
    boolean seconds = micros >= 999_500;
    double value = micros / (seconds ? 1e6 : 1e3);
    String digits = value < 1 ? "%.2f" : value < 10 ? "%.1f" : "%.0f";
    return String.format(Locale.ROOT, digits, value) + (seconds ? "s" : "ms");
  }
}
