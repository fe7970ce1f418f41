package io.seawall.it.outage;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Line charts of a value for each second, side by side in one SVG. */
final class Chart {
  private static final List<String> COLOURS = List.of("#c53030", "#718096", "#2b6cb0");

  private final StringBuilder svg = new StringBuilder();
  private int panels;

  /** The lines are by name: that without the agent first, and Seawall's last. */
  void add(String title, Map<String, List<Long>> lines) {
    long top =
        (lines.values().stream().flatMap(List::stream).max(Long::compare).orElseThrow() / 50 + 1)
            * 50;
    int seconds = lines.values().iterator().next().size();
    svg.append(
        "<g transform='translate(%d 0)'><text x='45' y='18' font-weight='bold'>%s</text>"
            .formatted(450 * panels++, title));
    svg.append(
        "<path d='M45 30V200H425' fill='none' stroke='#444'/><g text-anchor='end'><text x='40' y='35'>%d</text><text x='40' y='204'>0</text><text x='425' y='216'>%d s</text></g>\n"
            .formatted(top, seconds));
    int index = 0;
    for (Map.Entry<String, List<Long>> line : lines.entrySet()) {
      String colour = COLOURS.get(index == lines.size() - 1 ? 2 : index);
      String points =
          IntStream.range(0, seconds)
              .mapToObj(
                  second ->
                      (45 + 380 * second / (seconds - 1))
                          + ","
                          + (200 - 170 * line.getValue().get(second) / top))
              .collect(joining(" "));
      svg.append(
          "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/><text x='%d' y='236' fill='%s'>%s</text>\n"
              .formatted(points, colour, 45 + 130 * index++, colour, line.getKey()));
    }
    svg.append("</g>\n");
  }

  String toSvg() {
    return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d 250' font-family='sans-serif' font-size='13'><rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n"
        .formatted(450 * panels, svg);
  }
}
