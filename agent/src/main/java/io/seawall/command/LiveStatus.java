package io.seawall.command;

import static java.time.temporal.ChronoUnit.SECONDS;

import io.seawall.command.stuck.Merge;
import io.seawall.command.stuck.Snapshot;
import io.seawall.jvm.Exchange;
import io.seawall.lifecycle.Questions;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportReader;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports on a running JVM. It loads nothing into one that has no agent. */
final class LiveStatus implements Closeable {
  private final long pid;
  private final boolean repeats;
  private final TargetJvm jvm;
  private @Nullable Exchange watch;

  /** Kept, so that an agent which cannot answer is asked only once. */
  private @Nullable String silence;

  LiveStatus(long pid, boolean repeats) throws IOException {
    this.pid = pid;
    this.repeats = repeats;
    jvm = TargetJvm.attach(pid);
  }

  Report now() throws IOException {
    Snapshot snapshot = jvm.snapshot();
    Set<Long> listedThreads = new HashSet<>();
    Report report = null;
    if (snapshot.hasAgent && silence == null) {
      try {
        report = read(askTheAgent(), listedThreads);
      } catch (IOException e) {
        silence = e.getMessage();
      }
    }
    if (report == null) {
      report = new Report();
      report.isCounted = false;
      report.written = Instant.now().truncatedTo(SECONDS).toString();
      report.remarks.add(
          silence == null
              ? "Seawall does not run in this JVM, and nothing in it was changed."
              : "Only thread stacks are shown, since the agent did not answer: " + silence);
    }
    report.pid = pid;
    Merge.into(report, listedThreads, snapshot);
    return report;
  }

  /** A watch loads the jar once, since Java 21 and later print a warning each time. */
  private List<String> askTheAgent() throws IOException {
    if (!repeats) {
      return jvm.ask(Questions.STATUS);
    }
    if (watch == null) {
      watch = jvm.open(Questions.WATCH);
    } else {
      watch.send(Collections.emptyList());
    }
    return jvm.answer(watch);
  }

  private static Report read(List<String> answer, Set<Long> listedThreads) throws IOException {
    Report report = ReportReader.parse(answer.get(0));
    for (String id : answer.get(1).split(" ", -1)) {
      if (!id.isEmpty()) {
        listedThreads.add(Long.parseLong(id));
      }
    }
    report.isCounted = Boolean.parseBoolean(answer.get(2));
    report.otherBreakers.addAll(answer.subList(3, answer.size()));
    if (!report.isCounted) {
      report.unusedPolicies.clear();
      report.remarks.add(
          "Calls are not counted, since the policy file has no report, metrics or jmx.");
    }
    return report;
  }

  @Override
  public void close() throws IOException {
    try {
      if (watch != null) {
        watch.close();
      }
    } finally {
      jvm.close();
    }
  }
}
