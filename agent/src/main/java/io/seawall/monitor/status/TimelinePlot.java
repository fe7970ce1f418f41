package io.seawall.monitor.status;

import static io.seawall.monitor.report.Timeline.STEPS;

import io.seawall.guard.BreakerState;
import io.seawall.monitor.report.Timeline;
import java.util.Arrays;
import java.util.function.LongFunction;

/** Calls, latency and breaker state over one axis of time, as SVG. Each series is one path. */
final class TimelinePlot {
  private static final int LEFT = 54;
  private static final int STEP = 5;
  private static final int RIGHT = LEFT + STEPS * STEP;
  private static final int HEIGHT = 56;
  private static final int CALLS_BASE = 84;
  private static final int LATENCY_BASE = 178;
  private static final int BREAKER_TOP = 208;
  private static final int BREAKER_HEIGHT = 10;

  /** So that one failure among thousands of calls shows. */
  private static final int LOWEST_BAR = 2;

  private final StringBuilder svg = new StringBuilder();

  private TimelinePlot() {}

  static String of(Timeline timeline) {
    boolean hasBreaker = Arrays.stream(timeline.breaker).anyMatch(state -> state != null);
    int axis = (hasBreaker ? BREAKER_TOP + BREAKER_HEIGHT : LATENCY_BASE) + 15;
    TimelinePlot plot = new TimelinePlot();
    plot.add("<svg viewBox='0 0 366 ", axis + 3, "' role=img aria-label='The last ten minutes'>");
    plot.calls(timeline);
    plot.latency(timeline);
    if (hasBreaker) {
      plot.breaker(timeline);
    }
    for (int minutes = 10; minutes >= 0; minutes -= 2) {
      int x = RIGHT - minutes * 60 / Timeline.STEP_SECONDS * STEP;
      plot.add("<line x1=", x, " x2=", x, " y1=", axis - 15, " y2=", axis - 10, " />");
      plot.text(x, axis, "middle", minutes == 0 ? "now" : "-" + minutes + " min");
    }
    return plot.svg + "</svg>";
  }

  private void calls(Timeline timeline) {
    int[] unanswered = new int[STEPS];
    Arrays.setAll(unanswered, i -> timeline.failures[i] + timeline.refusals[i]);
    long top = roundUp(Math.max(max(timeline.calls), max(unanswered)));
    int y = CALLS_BASE - HEIGHT - 14;
    text(0, y, "start", "Count per " + Timeline.STEP_SECONDS + " s");
    key(170, y, "calls", "calls");
    key(232, y, "failed", "failed");
    key(298, y, "refused", "refused");
    grid(CALLS_BASE, top, TimelinePlot::count);
    bars("calls", timeline.calls, new int[STEPS], top);
    bars("refused", timeline.refusals, timeline.failures, top);
    bars("failed", timeline.failures, new int[STEPS], top);
  }

  private void latency(Timeline timeline) {
    long top = roundUp(Math.max(1_000, max(timeline.p99Micros)));
    int y = LATENCY_BASE - HEIGHT - 14;
    text(0, y, "start", "Latency of successes");
    key(232, y, "p50", "p50");
    key(298, y, "p99", "p99");
    grid(LATENCY_BASE, top, TimelinePlot::time);
    line("p99", timeline.p99Micros, top);
    line("p50", timeline.medianMicros, top);
  }

  private void breaker(Timeline timeline) {
    int y = BREAKER_TOP - 6;
    text(0, y, "start", "Breaker");
    key(164, y, "closed", "closed");
    key(232, y, "open", "open");
    key(286, y, "half-open", "half-open");
    for (int from = 0, to = 1; from < STEPS; to++) {
      BreakerState state = timeline.breaker[from];
      if (to == STEPS || timeline.breaker[to] != state) {
        if (state != null) {
          add("<path class=", state.word(), " d='");
          box(LEFT + from * STEP, BREAKER_TOP, (to - from) * STEP, BREAKER_HEIGHT);
          add("'/>");
        }
        from = to;
      }
    }
  }

  private void grid(int base, long top, LongFunction<String> label) {
    for (int half = 0; half <= 2; half++) {
      int y = base - half * HEIGHT / 2;
      add("<line x1=", LEFT, " x2=", RIGHT, " y1=", y, " y2=", y, " />");
      text(LEFT - 5, y + 4, "end", half == 0 ? "0" : label.apply(top * half / 2));
    }
  }

  private void bars(String styleClass, int[] values, int[] below, long top) {
    add("<path class=", styleClass, " d='");
    for (int i = 0; i < STEPS; i++) {
      if (values[i] > 0) {
        int height = barHeight(values[i], top);
        box(LEFT + i * STEP, CALLS_BASE - barHeight(below[i], top) - height, STEP - 1, height);
      }
    }
    add("'/>");
  }

  /** It has a gap where nothing succeeded. A step that stands alone is a dot. */
  private void line(String styleClass, int[] values, long top) {
    add("<path class=", styleClass, " d='");
    for (int i = 0; i < STEPS; i++) {
      if (values[i] > 0) {
        boolean begins = i == 0 || values[i - 1] == 0;
        int y = LATENCY_BASE - height(values[i], top);
        add(begins ? "M" : "L", LEFT + i * STEP + STEP / 2, " ", y, begins ? "h0" : "");
      }
    }
    add("'/>");
  }

  private void key(int x, int y, String styleClass, String label) {
    add("<path class=", styleClass, " d='");
    box(x, styleClass.startsWith("p") ? y - 4 : y - 8, 9, styleClass.startsWith("p") ? 0 : 9);
    add("'/>");
    text(x + 13, y, "start", label);
  }

  private void box(int x, int y, int width, int height) {
    add("M", x, " ", y, "h", width, "v", height, "h-", width, "z");
  }

  private void text(int x, int y, String anchor, String text) {
    add("<text x=", x, " y=", y, " text-anchor=", anchor, ">", text, "</text>");
  }

  private void add(Object... parts) {
    for (Object part : parts) {
      svg.append(part);
    }
  }

  private static int barHeight(int value, long top) {
    return value == 0 ? 0 : Math.max(LOWEST_BAR, height(value, top));
  }

  private static int height(int value, long top) {
    return (int) Math.round((double) HEIGHT * value / top);
  }

  private static int max(int[] values) {
    return Arrays.stream(values).max().orElse(0);
  }

  /** To a round number whose half is round too. */
  private static long roundUp(long value) {
    long unit = 1;
    while (10 * unit < value) {
      unit *= 10;
    }
    return Math.max(1, (value + 2 * unit - 1) / (2 * unit)) * 2 * unit;
  }

  private static String count(long value) {
    return value >= 1_000_000
        ? value / 1_000_000 + "M"
        : value >= 10_000 ? value / 1_000 + "k" : Overview.number(value);
  }

  private static String time(long micros) {
    return micros >= 1_000_000
        ? micros / 1_000_000 + " s"
        : micros >= 1_000 ? micros / 1_000 + " ms" : micros / 1e3 + " ms";
  }
}
