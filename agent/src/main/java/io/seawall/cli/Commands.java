package io.seawall.cli;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/**
 * The commands of {@code java -jar seawall-agent.jar}. A protected application never loads them.
 */
@Command(
    name = "java -jar seawall-agent.jar",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Commands.Version.class,
    exitCodeOnExecutionException = Commands.FAILURE,
    subcommands = {Check.class, CommandLine.HelpCommand.class},
    description =
        "Seawall gives an unchanged Java service timeouts, retries, circuit breakers and bulkheads.",
    footerHeading = "%nTo protect an application:%n",
    footer = "  java -javaagent:seawall-agent.jar=policies.yaml -jar app.jar")
public final class Commands {
  static final int SUCCESS = 0;
  static final int WARNING = 1;
  static final int FAILURE = 2;

  private Commands() {}

  /** Returns the exit status. */
  public static int run(String[] arguments) {
    // What check prints is a policy file, and those are UTF-8 in every locale.
    return run(
        arguments,
        new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)),
        new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8)));
  }

  static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    int status =
        new CommandLine(new Commands())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .execute(arguments);
    out.flush();
    err.flush();
    return status;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"seawall " + Commands.class.getPackage().getImplementationVersion()};
    }
  }
}
