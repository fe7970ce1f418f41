package io.seawall.command;

import io.seawall.command.scan.ClassFiles;
import io.seawall.command.scan.Inventory;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description =
        "Lists the remote clients in an application, how a policy matches each, and their call sites. It runs none of the code.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Scan implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "JAR_OR_DIR",
      arity = "1..*",
      description = "Jars, wars, ears or directories. Nested archives are read too.")
  private List<File> inputs;

  @Option(
      names = "--all",
      description = "List the sites in well-known libraries too, instead of counting them.")
  private boolean all;

  @Override
  public Integer call() throws IOException {
    PrintWriter err = command.commandLine().getErr();
    Inventory inventory = new Inventory(all);
    ClassFiles classFiles =
        new ClassFiles(
            inventory::add,
            progress -> {
              err.println(progress);
              err.flush();
            });
    for (File input : inputs) {
      classFiles.walk(input.toPath());
    }
    command.commandLine().getOut().print(inventory.text());
    inventory.unreadable().forEach(err::println);
    return inventory.unreadable().isEmpty() ? Commands.SUCCESS : Commands.FAILURE;
  }
}
