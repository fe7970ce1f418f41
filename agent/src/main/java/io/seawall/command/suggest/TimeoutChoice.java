package io.seawall.command.suggest;

import io.seawall.monitor.report.Latency;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** The timeout for a distribution of healthy calls, and the reason for it. */
final class TimeoutChoice {
  static final int ENOUGH_CALLS = 1000;
  static final long LONG_MICROS = 5_000_000;
  private static final int MANY_CALLS = 10_000;
  private static final long FLOOR_MICROS = 1_000_000;

  /** Rounding up adds less than a tenth, which keeps the timeout within 10 times p99.9. */
  private static final int MOST_MARGIN = 9;

  private static final int LONG_POLLS = 3;

  /** 0 if any timeout would cut long polls. */
  final long micros;

  final String reason;

  TimeoutChoice(Latency latency, long slowestConnectMicros) {
    long tail = latency.perMille(999);
    boolean tight = tail < 2 * latency.perMille(500);
    boolean few = latency.count() < MANY_CALLS;
    int margin = 3 + (tight ? 1 : 0) + (few ? 2 : 0);
    long forCalls = Math.max(FLOOR_MICROS, margin * tail);
    long forConnects = Math.min(2 * slowestConnectMicros, MOST_MARGIN * tail);
    long chosen = roundedUp(Math.max(forCalls, forConnects));
    long cut = latency.countAbove(chosen);
    if (endsInLongPolls(latency, chosen)) {
      micros = 0;
      reason =
          "This only ends hangs: several calls took about "
              + Latency.format(latency.max())
              + ", as long polls do, and no class sets them apart. Give their path a policy of its own above this one, then set a closer timeout here.";
      return;
    }
    micros = chosen;
    reason =
        String.format(
                Locale.ROOT,
                "p99.9 is %s over %,d calls; margin %d",
                Latency.format(tail),
                latency.count(),
                margin)
            + (tight ? ", of which 1 is for tight latency" : "")
            + (few ? (tight ? " and 2" : ", of which 2 is") + " for few samples" : "")
            + (forConnects > forCalls
                ? "; raised for the slowest connect."
                : margin * tail < FLOOR_MICROS ? "; raised to the floor of 1s." : ".")
            + (cut == 0
                ? ""
                : " It would have cut "
                    + cut
                    + " of them, the longest of "
                    + Latency.format(latency.max())
                    + ".")
            + (2 * slowestConnectMicros > chosen
                ? " The slowest connect took "
                    + Latency.format(slowestConnectMicros)
                    + ", and this limits connects too."
                : "");
  }

  /** Outliers scatter, while long polls all end at the server's one limit. */
  private static boolean endsInLongPolls(Latency latency, long timeoutMicros) {
    long alike = latency.countAbove(latency.max() * 9 / 10);
    return latency.max() > Math.max(LONG_MICROS, timeoutMicros)
        && alike >= LONG_POLLS
        && 2 * alike >= latency.countAbove(Math.max(LONG_MICROS, timeoutMicros));
  }

  private static long roundedUp(long micros) {
    return BigDecimal.valueOf(micros).round(new MathContext(2, RoundingMode.UP)).longValue();
  }
}
