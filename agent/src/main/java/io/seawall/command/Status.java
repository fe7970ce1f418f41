package io.seawall.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.command.status.StatusPage;
import io.seawall.command.status.StatusText;
import io.seawall.monitor.report.Report;
import java.io.File;
import java.io.IOException;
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
      write(page.toPath(), StatusPage.of(report));
    }
    command.commandLine().getOut().print(StatusText.of(report));
    return Commands.SUCCESS;
  }

  private void write(Path target, String html) throws IOException {
    if (Files.exists(target) && Files.isSameFile(target, file.toPath())) {
      throw new IOException(target + ": that is the report itself; name another file for the page");
    }
    try {
      Files.write(target, html.getBytes(UTF_8));
    } catch (IOException e) {
      throw new IOException(target + ": the page cannot be written; check its directory", e);
    }
  }
}
