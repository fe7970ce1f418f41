package io.seawall.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.StatusPage;
import io.seawall.monitor.status.StatusText;
import io.seawall.policy.yaml.InvalidPolicyException;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = {
      "Shows the calls that are waiting, then calls, latency, breakers, callers, unprotected calls and unused policies.",
      "It merges the reports of several replicas, and points out those that differ.",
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
          "A JVM's process id, or the files that agents write. A file named 123 is ./123.")
  private List<File> files = new ArrayList<>();

  @Option(
      names = "--fleet",
      paramLabel = "POLICY_FILE",
      description = "Show the replicas of this file's fleet, from their summaries in Redis.")
  private @Nullable File policyFile;

  @Option(names = "--watch", description = "Show it again every 2 s, until Ctrl-C.")
  private boolean watches;

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Also write a self-contained page with latency plots.")
  private @Nullable File page;

  @Override
  public Integer call() throws IOException, InterruptedException, InvalidPolicyException {
    if (files.isEmpty() == (policyFile == null)) {
      throw new ParameterException(
          command.commandLine(), "Give either PID|REPORT... or --fleet POLICY_FILE");
    }
    if (policyFile == null) {
      showJvms();
    } else if (isUrl(policyFile)) {
      throw new IOException("--fleet takes the policy file that has the key 'fleet', not a URL");
    } else {
      try (FleetSummaries fleet = new FleetSummaries(policyFile)) {
        show(fleet::now);
      }
    }
    return Commands.SUCCESS;
  }

  private void showJvms() throws IOException, InterruptedException {
    for (File file : files) {
      if (isUrl(file)) {
        throw new IOException(
            "status takes a process id or a report file, not a URL; a browser shows the page on the metrics port");
      }
    }
    if (files.stream().noneMatch(Status::isPid)) {
      show(new ReportFiles(files)::now);
    } else if (files.size() == 1) {
      try (LiveStatus jvm = attach(files.get(0))) {
        show(() -> new Overview(jvm.now()));
      }
    } else {
      throw new IOException(
          "status takes a process id alone, and merges only reports; a file named 123 is ./123");
    }
  }

  private static boolean isPid(File file) {
    return file.getPath().matches("\\d{1,18}");
  }

  /** No message may repeat one, since it can hold a password. */
  private static boolean isUrl(File file) {
    return file.getPath().matches("(?is)(https?|rediss?):.*|[\\w.-]+:\\d+(/.*)?") && !file.exists();
  }

  private LiveStatus attach(File pid) throws IOException {
    try {
      return new LiveStatus(Long.parseLong(pid.getPath()), watches);
    } catch (IOException e) {
      throw pid.isFile()
          ? new IOException(e.getMessage() + "; for the file, write ./" + pid, e)
          : e;
    }
  }

  private void show(Source source) throws IOException, InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    while (true) {
      Overview overview = source.read();
      if (page != null) {
        write(page.toPath(), overview);
      }
      if (!watches) {
        StatusText.print(overview, out);
        return;
      }
      StringWriter text = new StringWriter();
      StatusText.print(overview, new PrintWriter(text));
      out.print(Terminal.console() != null ? Terminal.screenOf(text.toString()) : text + "\n");
      // Its reader has gone, as head does.
      if (out.checkError() || System.out.checkError()) {
        return;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private void write(Path target, Overview overview) throws IOException {
    // As in --html reports/*.yaml, where the page's own name was forgotten.
    if (holdsSomethingElse(target)) {
      throw new IOException(
          target + ": it exists and is not a page; name another file after --html");
    }
    try (PrintWriter out =
        new PrintWriter(
            new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(target), UTF_8)))) {
      StatusPage.print(overview, out);
      if (out.checkError()) {
        throw new IOException();
      }
    } catch (IOException e) {
      throw new IOException(target + ": the page cannot be written; check its directory", e);
    }
  }

  private static boolean holdsSomethingElse(Path target) throws IOException {
    if (!Files.isRegularFile(target) || target.toString().endsWith(".html")) {
      return false;
    }
    try (InputStream in = Files.newInputStream(target)) {
      int first = in.read();
      return first >= 0 && first != '<';
    }
  }

  private interface Source {
    Overview read() throws IOException;
  }
}
