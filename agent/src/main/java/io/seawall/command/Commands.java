package io.seawall.command;

import static java.util.stream.Collectors.joining;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.policy.yaml.InvalidPolicyException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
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
    subcommands = {
      Scan.class,
      Status.class,
      Suggest.class,
      Check.class,
      Explain.class,
      Attach.class,
      Release.class,
      DrillCommand.class,
      CommandLine.HelpCommand.class
    },
    description =
        "Seawall gives an unchanged Java service timeouts, retries, circuit breakers and bulkheads.",
    footer = {
      "%nTo protect an application:",
      "  java -javaagent:seawall-agent.jar=policies.yaml -jar app.jar"
    })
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
    CommandLine commands =
        new CommandLine(new Commands())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(Commands::explainFailure);
    int status = FAILURE;
    try {
      status = commands.execute(arguments);
    } catch (OutOfMemoryError tooLarge) {
      err.println(
          Text.printable(
              filesOf(commands.getParseResult())
                  + ": there is not enough memory to read this; give java a larger -Xmx"));
    }
    out.flush();
    err.flush();
    return status;
  }

  /** Not the other arguments, since a URL may hold a password. */
  private static String filesOf(ParseResult parsed) {
    return (parsed.hasSubcommand() ? parsed.subcommand() : parsed)
        .matchedPositionals().stream()
            .distinct()
            .filter(
                argument ->
                    Arrays.asList(File.class, Path.class).contains(argument.auxiliaryTypes()[0]))
            .flatMap(argument -> argument.originalStringValues().stream())
            .collect(joining(", "));
  }

  /** A file's own error names it. Any other exception is a fault of ours, and keeps its trace. */
  private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof InvalidPolicyException) {
      ((InvalidPolicyException) failure).problems().forEach(command.getErr()::println);
    } else if (failure instanceof IOException) {
      command.getErr().println(Text.printable(String.valueOf(failure.getMessage())));
    } else {
      throw failure;
    }
    return FAILURE;
  }

  static Report readReport(File file) throws IOException {
    try {
      return ReportReader.read(file.toPath());
    } catch (FileSystemException e) {
      throw new IOException(file + ": the file cannot be read; check its permissions", e);
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"seawall " + Commands.class.getPackage().getImplementationVersion()};
    }
  }
}
