package io.seawall.command;

import io.seawall.command.suggest.Suggestion;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "suggest",
    description = {
      "Prints a commented policy file, ready to enforce, worked out from observed traffic.",
      "A destination needs 1,000 successful calls to get a timeout."
    },
    footer = "%nExample:%n  suggest reports/*.yaml > suggested.yaml")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Suggest implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "REPORT",
      arity = "1..*",
      description = "The report of each JVM of the service.")
  private List<File> files;

  @Override
  public Integer call() throws IOException {
    Suggestion suggestion = new Suggestion();
    for (File file : files) {
      suggestion.add(Commands.readReport(file));
    }
    command.commandLine().getOut().print(suggestion.text());
    return Commands.SUCCESS;
  }
}
