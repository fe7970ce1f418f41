package io.seawall.monitor.status;

import io.seawall.monitor.report.Latency;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A histogram with the timeout marked, as SVG. Both axes are logarithmic, so the tail shows. */
final class LatencyPlot {
  private static final int LEFT = 20;
  private static final int WIDTH = 330;
  private static final int TOP = 18;
  private static final int BASE = 100;
  private static final int BARS_PER_DECADE = 8;

  private final StringBuilder svg =
      new StringBuilder("<svg viewBox='0 0 370 118' role=img aria-label='Latency histogram'>");
  private final int firstDecade;
  private final int decades;

  private LatencyPlot(long shortest, long longest) {
    firstDecade = (int) log(shortest);
    decades = (int) log(longest) + 1 - firstDecade;
  }

  /** The latency is not empty. A timeout of 0 is none. */
  static String of(Latency latency, long timeoutMicros) {
    long shortest = latency.buckets().firstKey();
    LatencyPlot plot =
        new LatencyPlot(
            timeoutMicros > 0 ? Math.min(shortest, timeoutMicros) : shortest,
            Math.max(latency.max(), timeoutMicros));
    plot.axis();
    plot.bars(latency, timeoutMicros);
    if (timeoutMicros > 0) {
      plot.timeout(timeoutMicros);
    }
    return plot.svg + "</svg>";
  }

  private void axis() {
    for (int decade = firstDecade; decade <= firstDecade + decades; decade++) {
      double x = x(decade);
      add("<line x1='%.1f' x2='%.1f' y1='%d' y2='%d'/>", x, x, TOP, BASE);
      add(
          "<text x='%.1f' y='114' text-anchor=middle>%s</text>",
          x, Latency.format((long) Math.pow(10, decade)));
    }
  }

  private void bars(Latency latency, long timeoutMicros) {
    Map<Integer, Long> bars = new TreeMap<>();
    latency
        .buckets()
        .forEach(
            (micros, count) -> bars.merge((int) (log(micros) * BARS_PER_DECADE), count, Long::sum));
    double tallest = Math.log1p((double) Collections.max(bars.values()));
    bars.forEach(
        (bar, count) -> {
          double from = bar / (double) BARS_PER_DECADE;
          double height = (BASE - TOP) * Math.log1p((double) count) / tallest;
          add(
              "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>%s from %s</title></rect>",
              timeoutMicros > 0 && from >= log(timeoutMicros) ? "cut" : "",
              x(from),
              BASE - height,
              0.9 * WIDTH / decades / BARS_PER_DECADE,
              height,
              Overview.number(count),
              Latency.format((long) Math.pow(10, from)));
        });
  }

  private void timeout(long micros) {
    double x = x(log(micros));
    add("<line class=cut x1='%.1f' x2='%.1f' y1='14' y2='%d'/>", x, x, BASE);
    add(
        "<text class=cut x='%.1f' y='10' text-anchor=%s>timeout %s</text>",
        x, x > WIDTH / 2.0 ? "end" : "start", Latency.format(micros));
  }

  private double x(double decade) {
    return LEFT + WIDTH * (decade - firstDecade) / decades;
  }

  private static double log(long micros) {
    return Math.log10((double) Math.max(1, micros));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values));
  }
}
