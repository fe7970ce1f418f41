package io.seawall.it.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the command, and reads what it prints. */
final class Drills {
  static final String TOKEN = "marker-token";

  record Verdict(int status, String text) {
    double seconds(String heading) {
      Matcher figure = Pattern.compile(heading + " +([\\d.]+) s").matcher(text);
      assertThat(figure.find()).as(text).isTrue();
      return Double.parseDouble(figure.group(1));
    }

    void is(int expected, String... parts) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(text).contains(parts);
    }
  }

  private Drills() {}

  static Jvm command(long pid, String... options) {
    return Jvm.of("-jar", Jvm.AGENT_JAR.toString()).args("drill", "" + pid).args(options);
  }

  /** Returns once the stall has begun. */
  static RunningJvm begin(long pid, int port, String length) throws Exception {
    RunningJvm command =
        command(pid, "--destination", "127.0.0.1:" + port, "--for", length, "--yes").start();
    String line;
    do {
      line = command.readLine();
    } while (!line.startsWith("The stall has begun"));
    return command;
  }

  static Verdict run(long pid, int port, String length) throws Exception {
    return verdictOf(begin(pid, port, length));
  }

  /** No verdict of any test may hold a secret or an escape sequence. */
  static Verdict verdictOf(RunningJvm command) throws IOException, InterruptedException {
    try (command) {
      RunningJvm.Exit exit = command.awaitExit();
      String text = String.join("\n", exit.stdout()) + "\n" + exit.stderr();
      System.out.println(text);
      assertThat(text).doesNotContain(DatabaseServer.PASSWORD, TOKEN, "marker-literal", "\033");
      return new Verdict(exit.status(), text);
    }
  }
}
