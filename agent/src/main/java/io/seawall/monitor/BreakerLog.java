package io.seawall.monitor;

import static io.seawall.monitor.GuardLog.PERIOD_NANOS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.log.Line;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Logs the changes of breakers at a capped rate. The latest change of a breaker that the log has
 * named is only put off, so that the log's last word on it comes true. Others may be just counted.
 */
final class BreakerLog {
  static final int LINES_PER_PERIOD = 20;

  /** One that flaps leaves lines for the others. */
  static final int LINES_OF_ONE_PER_PERIOD = 4;

  private static final int MOST_REMEMBERED = 1_000;

  private final Consumer<Line> out;

  /** The lines in this period of each breaker that the log has named, the latest named last. */
  private final Map<String, Integer> named = new LinkedHashMap<>();

  private final Map<String, Change> putOff = new LinkedHashMap<>();
  private long periodStart;
  private int lines;
  private long unlogged;
  private @Nullable Alarm periodEnd;

  private static final class Change {
    final Line line;
    final long time;
    final long skippedBefore;

    Change(Line line, long time, long skippedBefore) {
      this.line = line;
      this.time = time;
      this.skippedBefore = skippedBefore;
    }
  }

  BreakerLog(Consumer<Line> out, long now) {
    this.out = out;
    periodStart = now;
  }

  synchronized void changed(String breaker, Line line, Watchdog watchdog) {
    long now = watchdog.now();
    catchUp(now);
    Change earlier = putOff.get(breaker);
    if (earlier == null
        && lines < LINES_PER_PERIOD
        && named.getOrDefault(breaker, 0) < LINES_OF_ONE_PER_PERIOD) {
      write(breaker, line);
      return;
    }
    if (earlier != null || named.containsKey(breaker) || putOff.size() < LINES_PER_PERIOD) {
      putOff.put(breaker, new Change(line, now, earlier == null ? 0 : earlier.skippedBefore + 1));
    } else {
      unlogged++;
    }
    awaitPeriodEnd(watchdog);
  }

  /** Begins a new period if one is due, with the lines that were put off. */
  private void catchUp(long now) {
    if (now - periodStart < PERIOD_NANOS) {
      return;
    }
    periodStart = now;
    lines = 0;
    for (Map.Entry<String, Integer> breaker : named.entrySet()) {
      breaker.setValue(0);
    }
    Iterator<Map.Entry<String, Change>> oldestFirst = putOff.entrySet().iterator();
    while (lines < LINES_PER_PERIOD && oldestFirst.hasNext()) {
      Map.Entry<String, Change> next = oldestFirst.next();
      Change change = next.getValue();
      String age = NANOSECONDS.toSeconds(now - change.time) + "s ago";
      String skipped =
          change.skippedBefore == 0 ? "" : "; " + change.skippedBefore + " more were not logged";
      write(next.getKey(), change.line.followedBy(" (" + age + skipped + ")"));
      oldestFirst.remove();
    }
    if (unlogged > 0) {
      out.accept(Line.warning(unlogged + " more changes of breakers were not logged"));
      unlogged = 0;
    }
  }

  private void write(String breaker, Line line) {
    out.accept(line);
    lines++;
    Integer before = named.remove(breaker);
    named.put(breaker, before == null ? 1 : before + 1);
    if (named.size() > MOST_REMEMBERED) {
      named.remove(named.keySet().iterator().next());
    }
  }

  private void awaitPeriodEnd(Watchdog watchdog) {
    if (periodEnd != null) {
      return;
    }
    periodEnd =
        new Alarm(watchdog) {
          @Override
          public void run() {
            periodEnded(watchdog);
          }
        };
    periodEnd.armAt(periodStart + PERIOD_NANOS);
  }

  private synchronized void periodEnded(Watchdog watchdog) {
    periodEnd = null;
    catchUp(watchdog.now());
    if (!putOff.isEmpty() || unlogged > 0) {
      awaitPeriodEnd(watchdog);
    }
  }
}
