package io.seawall.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm.Exit;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class DemoIT {
  @Test
  void showsEachFailureWithoutTheAgentAndItsCureBesideItAndEndsWithADrill() throws Exception {
    Exit demo =
        Jvm.of(Demo.class)
            .withJarsIn(Path.of("target/lib"))
            .args(Jvm.AGENT_JAR.toString(), "policies.yaml")
            .run();

    assertThat(demo.status()).as(demo.stderr()).isZero();
    assertThat(column(demo, 1))
        .containsExactly(
            "Without Seawall",
            "1 STILL STUCK at _ s",
            "20 ok",
            "10 HTTP 503",
            "done in _ s",
            "30 reached the server",
            "20 IOException",
            "done in _ s",
            "20 reached the server",
            "20 STILL STUCK at _ s",
            "20 reached the server",
            "1 STILL STUCK at _ s");
    assertThat(column(demo, 2))
        .containsExactly(
            "With Seawall",
            "1 HttpTimeoutException",
            "done in _ s",
            "30 ok",
            "done in _ s",
            "44 reached the server",
            "5 IOException",
            "15 refused by breaker",
            "done in _ s",
            "5 reached the server",
            "16 refused by bulkhead",
            "4 SocketTimeoutException",
            "done in _ s",
            "4 reached the server",
            "1 SQLTimeoutException",
            "done in _ s");
    assertThat(demo.stdout()).contains("  Most threads held   4, by 4 calls");
    assertThat(demo.stdout()).last().asString().startsWith("PASS");
  }

  /** The column's lines, with the measured times blanked. */
  private static List<String> column(Exit demo, int index) {
    return demo.stdout().stream()
        .filter(line -> line.contains("|"))
        .map(line -> line.split("\\|", -1)[index].strip().replaceAll("\\d+\\.\\d s", "_ s"))
        .filter(text -> !text.isEmpty())
        .toList();
  }
}
