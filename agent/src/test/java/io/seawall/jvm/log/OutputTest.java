package io.seawall.jvm.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

@SuppressWarnings("NullAway.Init")
class OutputTest {
  private static final String TIME = "2031-02-03T04:05:06.007Z";

  @TempDir Path directory;
  private final List<String> stderr = new ArrayList<>();

  @Test
  void aTimestampIsTheJdksOnEveryDayOfTwoCenturies() {
    DateTimeFormatter jdk =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);
    Random random = new Random(1);
    for (long day = 0; day < 200 * 366; day++) {
      long millis = day * 86_400_000 + (day % 7 == 0 ? 0 : random.nextInt(86_400_000));
      assertThat(Timestamp.of(millis)).isEqualTo(jdk.format(Instant.ofEpochMilli(millis)));
    }
  }

  @Test
  void aLineOfTextStartsWithItsLevelAndEndsWithTheTimeOfItsEvent() {
    Output output = new Output(false, null, stderr::add);
    output.accept(line("timeout").with("policy", "p").followedBy(" (late)"));
    output.accept(line("timeout").with(Log.TRACE_ID, "abc"));

    assertThat(stderr)
        .containsExactly(
            "WARN seawall: timeout (late) [" + TIME + "]",
            "WARN seawall: timeout [" + TIME + " trace_id=abc]");
  }

  @Test
  void namesStayTextInJson() {
    String name = "a\",\"level\":\"x\\ é😀\n\u001b[2J\u2028";
    new Output(true, null, stderr::add).accept(line(name).with("caller", name).with("phase", null));

    String shown = "a\",\"level\":\"x\\ é😀??[2J?";
    assertThat(stderr).singleElement().asString().matches("[ -~]+");
    assertThat(new Yaml().<Map<String, String>>load(stderr.get(0)))
        .isEqualTo(
            Map.of(
                "time", TIME, "level", "WARN", "logger", "seawall", "message", shown, "caller",
                shown));
  }

  @Test
  void aFileIsAppendedToAndFollowedWhenItIsMovedEmptiedOrDeleted() throws IOException {
    Path file = Files.writeString(directory.resolve("seawall.log"), "earlier\n");
    Output output = new Output(false, file.toString(), stderr::add);

    output.accept(line("é"));
    Path rotated = Files.move(file, directory.resolve("seawall.log.1"));
    output.accept(line("moved"));
    assertThat(Files.readAllLines(rotated)).containsExactly("earlier", spelt("é"));
    assertThat(Files.readAllLines(file)).containsExactly(spelt("moved"));

    Files.writeString(file, "");
    output.accept(line("emptied"));
    assertThat(Files.readAllLines(file)).containsExactly(spelt("emptied"));

    Files.delete(file);
    output.accept(line("deleted"));
    assertThat(Files.readAllLines(file)).containsExactly(spelt("deleted"));
    assertThat(stderr).isEmpty();
  }

  @Test
  void linesGoToStderrAfterOneWarningUntilTheFileCanBeWritten() throws IOException {
    Path file = directory.resolve("later/seawall.log");
    Output output = new Output(false, file.toString(), stderr::add);

    output.accept(line("one"));
    output.accept(line("two"));
    Files.createDirectory(directory.resolve("later"));
    output.accept(line("three"));

    assertThat(stderr).hasSize(3).endsWith(spelt("one"), spelt("two"));
    assertThat(stderr.get(0)).contains("cannot write the log " + file, "directory does not exist");
    assertThat(Files.readAllLines(file)).containsExactly(spelt("three"));
  }

  private static Line line(String text) {
    return new Line(Level.WARN, Instant.parse(TIME).toEpochMilli(), text, Map.of());
  }

  private static String spelt(String text) {
    return "WARN seawall: " + text + " [" + TIME + "]";
  }
}
