package io.seawall.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.monitor.report.Report;
import io.seawall.monitor.status.StatusPage;
import io.seawall.monitor.status.StatusText;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = {
      "Shows what a JVM has seen: calls, latency, breakers, callers, unprotected calls and unused policies.",
      "To get a report, put 'report: seawall-report.yaml' in the policy file."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Status implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "REPORT", description = "The file that the agent writes.")
  private File file;

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Also write a self-contained page with latency plots.")
  private @Nullable File page;

  @Override
  public Integer call() throws IOException {
    Report report = Commands.readReport(file);
    if (page != null) {
      write(page.toPath(), report);
    }
    StatusText.print(report, command.commandLine().getOut());
    return Commands.SUCCESS;
  }

  private void write(Path target, Report report) throws IOException {
    if (Files.exists(target) && Files.isSameFile(target, file.toPath())) {
      throw new IOException(target + ": that is the report itself; name another file for the page");
    }
    try (PrintWriter out =
        new PrintWriter(
            new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(target), UTF_8)))) {
      StatusPage.print(report, out);
      if (out.checkError()) {
        throw new IOException();
      }
    } catch (IOException e) {
      throw new IOException(target + ": the page cannot be written; check its directory", e);
    }
  }
}
