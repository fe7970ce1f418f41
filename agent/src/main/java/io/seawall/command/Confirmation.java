package io.seawall.command;

import io.seawall.jvm.log.Text;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Option;

/** A picocli mixin for the commands that disturb a running JVM. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask. Needed where there is no terminal.")
  private boolean yes;

  /** Shows what would happen, and returns only if the user agrees. */
  void require(List<String> plan, String question, PrintWriter out) throws IOException {
    plan.forEach(line -> out.println(Text.printable(line)));
    out.flush();
    if (yes) {
      return;
    }
    Console console = Terminal.console();
    if (console == null) {
      throw new IOException("nothing was done: there is no terminal to ask on; add --yes");
    }
    String reply = console.readLine("%s [y/N] ", Text.printable(question));
    if (reply == null || !reply.trim().matches("(?i)y|yes")) {
      throw new IOException("nothing was done");
    }
  }
}
