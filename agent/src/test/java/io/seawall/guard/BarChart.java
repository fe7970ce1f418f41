package io.seawall.guard;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** An SVG with a group of three horizontal bars for each row. */
final class BarChart {
  private static final List<String> COLOURS = List.of("#718096", "#c53030", "#2b6cb0");
  private static final int LEFT = 370;
  private static final int WIDTH = 470;

  private BarChart() {}

  static String of(String title, Collection<String> series, Map<String, double[]> rows) {
    double most = rows.values().stream().flatMapToDouble(Arrays::stream).max().orElseThrow();
    StringBuilder svg = new StringBuilder();
    svg.append(
        "<text x='10' y='20' font-size='13' font-weight='bold'>%s</text>\n".formatted(title));
    int index = 0;
    for (String name : series) {
      svg.append(
          "<text x='%d' y='20' font-size='13' fill='%s'>%s</text>\n"
              .formatted(LEFT + 110 * index, COLOURS.get(index++), name));
    }
    int y = 34;
    for (Map.Entry<String, double[]> row : rows.entrySet()) {
      svg.append(
          "<text x='%d' y='%d' font-size='13' text-anchor='end'>%s</text>\n"
              .formatted(LEFT - 8, y + 19, row.getKey()));
      for (int i = 0; i < COLOURS.size(); i++, y += 10) {
        double value = row.getValue()[i];
        long length = Math.max(1, Math.round(WIDTH * value / most));
        svg.append(
            "<rect x='%d' y='%d' width='%d' height='9' fill='%s'/><text x='%d' y='%d'>%d</text>\n"
                .formatted(
                    LEFT, y, length, COLOURS.get(i), LEFT + length + 4, y + 8, Math.round(value)));
      }
      y += 6;
    }
    return ("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 900 %d' font-family='sans-serif' font-size='10'>"
            + "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n")
        .formatted(y, svg);
  }
}
