package io.seawall.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The waiting calls in the report that an application's agent writes. */
public final class WaitingReport {
  private static final Pattern GROUP =
      Pattern.compile(
          "- destination: (\\S+)\n(?:  phase: (\\S+)\n)?  class: (\\S+)\n  calls: (\\d+)\n");

  private final Path path;

  public WaitingReport(Path directory) {
    path = directory.resolve("report.yaml");
  }

  /** The line for the policy file. */
  public String key() {
    return "report: " + path + "\n";
  }

  public String file() throws IOException {
    return Files.exists(path) ? Files.readString(path) : "";
  }

  /**
   * Waits until it lists these groups and no other, each as destination, count, phase and class.
   */
  public void awaitJust(String... expected) throws IOException {
    await(group -> true, expected);
  }

  /** The same for these ports, where other tests share the application. */
  public void awaitJustFor(List<Integer> ports, String... expected) throws IOException {
    await(group -> ports.stream().anyMatch(port -> group.contains(":" + port + " ")), expected);
  }

  private void await(Predicate<String> counts, String... expected) throws IOException {
    Eventually.within(45_000, () -> Set.copyOf(groups(counts)).equals(Set.of(expected)));
    assertThat(groups(counts)).containsExactlyInAnyOrder(expected);
  }

  /** What the command prints for it. */
  public String status() throws IOException, InterruptedException {
    return String.join(
        "\n",
        Jvm.of("-jar", Jvm.AGENT_JAR.toString()).args("status", path.toString()).run().stdout());
  }

  private List<String> groups(Predicate<String> counts) throws IOException {
    return GROUP
        .matcher(file())
        .results()
        .map(
            group ->
                String.join(" ", group.group(1), group.group(4), group.group(2), group.group(3)))
        .filter(counts)
        .toList();
  }
}
