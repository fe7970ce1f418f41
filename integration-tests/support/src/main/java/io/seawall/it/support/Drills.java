package io.seawall.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the drill command, and reads what it prints. */
public final class Drills {
  public static final String TOKEN = "marker-token";

  public record Verdict(int status, String text) {
    public double seconds(String heading) {
      Matcher figure = Pattern.compile(heading + " +([\\d.]+) s").matcher(text);
      assertThat(figure.find()).as(text).isTrue();
      return Double.parseDouble(figure.group(1));
    }

    public void is(int expected, String... parts) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(text).contains(parts);
    }
  }

  private Drills() {}

  public static Jvm command(long pid, String... options) {
    return Jvm.of("-jar", Jvm.AGENT_JAR.toString()).args("drill", "" + pid).args(options);
  }

  /** Returns once the stall has begun. */
  public static RunningJvm begin(long pid, int port, String length) throws Exception {
    RunningJvm command =
        command(pid, "--destination", "127.0.0.1:" + port, "--for", length, "--yes").start();
    String line;
    do {
      line = command.readLine();
    } while (!line.startsWith("The stall has begun"));
    return command;
  }

  public static Verdict run(long pid, int port, String length) throws Exception {
    return verdictOf(begin(pid, port, length));
  }

  /** No verdict of any test may hold a secret or an escape sequence. */
  public static Verdict verdictOf(RunningJvm command) throws IOException, InterruptedException {
    try (command) {
      RunningJvm.Exit exit = command.awaitExit();
      String text = String.join("\n", exit.stdout()) + "\n" + exit.stderr();
      System.out.println(text);
      assertThat(text).doesNotContain(DatabaseServer.PASSWORD, TOKEN, "marker-literal", "\033");
      return new Verdict(exit.status(), text);
    }
  }
}
