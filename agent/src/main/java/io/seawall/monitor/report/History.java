package io.seawall.monitor.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A {@link Timeline} for each destination. It is made of the differences between readings of the
 * meters, so a call does nothing for it, and it has no more entries than they have.
 */
public final class History {
  private static final long STEP_NANOS = SECONDS.toNanos(Timeline.STEP_SECONDS);

  private final Supplier<List<Traffic>> meters;
  private final LongSupplier clock;
  private final Map<List<String>, Timeline> timelines = new HashMap<>();
  private long stepStart;

  /** What {@code earlier} counts is from before its time, and is left out. */
  public History(List<Traffic> earlier, Supplier<List<Traffic>> meters, LongSupplier clock) {
    this.meters = meters;
    this.clock = clock;
    stepStart = clock.getAsLong();
    byKey(earlier).forEach((key, traffic) -> timelines.put(key, new Timeline(traffic)));
  }

  /** Ends the last step if that is due. */
  public synchronized void tick() {
    long steps = (clock.getAsLong() - stepStart) / STEP_NANOS;
    if (steps > 0) {
      read().forEach((now, each) -> each.advance((int) Math.min(steps, Timeline.STEPS), now));
      stepStart += steps * STEP_NANOS;
    }
  }

  /** A copy of each destination's timeline, up to this moment. */
  public synchronized Map<Traffic, Timeline> now() {
    Map<Traffic, Timeline> copies = read();
    copies.replaceAll((traffic, timeline) -> timeline.copy());
    return copies;
  }

  private Map<Traffic, Timeline> read() {
    Map<Traffic, Timeline> read = new LinkedHashMap<>();
    byKey(meters.get())
        .forEach(
            (key, traffic) -> {
              Timeline timeline =
                  timelines.computeIfAbsent(key, absent -> new Timeline(new Traffic()));
              timeline.record(traffic);
              read.put(traffic, timeline);
            });
    return read;
  }

  /** Long names are cut, so two can be the same. The first stands, as in the metrics. */
  private static Map<List<String>, Traffic> byKey(List<Traffic> all) {
    Map<List<String>, Traffic> byKey = new LinkedHashMap<>();
    for (Traffic each : all) {
      byKey.putIfAbsent(each.key(), each);
    }
    return byKey;
  }
}
