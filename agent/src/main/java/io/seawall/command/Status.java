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
import java.io.StringWriter;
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
      "Shows the calls that are waiting, then calls, latency, breakers, callers, unprotected calls and unused policies.",
      "A running JVM needs no agent for the waiting calls. Run it as the same user and in the same container, with a JDK.",
      "To get a report, put 'report: seawall-report.yaml' in the policy file."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Status implements Callable<Integer> {
  private static final int PAUSE_MILLIS = 2_000;

  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "PID|REPORT",
      description =
          "A JVM's process id, or the file that the agent writes. A file named 123 is ./123.")
  private File file;

  @Option(names = "--watch", description = "Show it again every 2 s, until Ctrl-C.")
  private boolean watches;

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Also write a self-contained page with latency plots.")
  private @Nullable File page;

  @Override
  public Integer call() throws IOException, InterruptedException {
    String name = file.getPath();
    if (name.matches("\\d{1,18}")) {
      try (LiveStatus jvm = attach(Long.parseLong(name))) {
        show(jvm::now);
      }
    } else if (name.matches("(?is)https?:.*|[\\w.-]+:\\d+(/.*)?") && !file.exists()) {
      throw new IOException(
          "status takes a process id or a report file, not a URL; a browser shows the page on the metrics port");
    } else {
      show(() -> Commands.readReport(file));
    }
    return Commands.SUCCESS;
  }

  private LiveStatus attach(long pid) throws IOException {
    try {
      return new LiveStatus(pid, watches);
    } catch (IOException e) {
      throw file.isFile()
          ? new IOException(e.getMessage() + "; for the file, write ./" + file, e)
          : e;
    }
  }

  private void show(Source source) throws IOException, InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    while (true) {
      Report report = source.read();
      if (page != null) {
        write(page.toPath(), report);
      }
      if (!watches) {
        StatusText.print(report, out);
        return;
      }
      StringWriter text = new StringWriter();
      StatusText.print(report, new PrintWriter(text));
      out.print(Terminal.console() != null ? Terminal.screenOf(text.toString()) : text + "\n");
      // Its reader has gone, as head does.
      if (out.checkError() || System.out.checkError()) {
        return;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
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

  private interface Source {
    Report read() throws IOException;
  }
}
