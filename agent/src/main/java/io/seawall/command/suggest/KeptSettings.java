package io.seawall.command.suggest;

import static io.seawall.command.suggest.Suggestion.comment;

import io.seawall.monitor.report.Report;
import io.seawall.policy.yaml.AsWritten;
import io.seawall.policy.yaml.CanonicalText;
import io.seawall.policy.yaml.Logins;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a suggestion takes over from the file in force: its fleet, outputs and inbound policies. */
final class KeptSettings {
  private final Set<List<String>> versions = new HashSet<>();
  private final Set<String> reportPaths = new HashSet<>();
  private List<String> latest = Collections.emptyList();
  private String latestWritten = "";

  void add(Report report) {
    reportPaths.add(report.reportFile);
    if (report.keptSettings.isEmpty() || !AsWritten.isSound(report.keptSettings)) {
      return;
    }
    versions.add(report.keptSettings);
    if (report.written.compareTo(latestWritten) >= 0) {
      latest = report.keptSettings;
      latestWritten = report.written;
    }
  }

  String text() {
    if (latest.isEmpty()) {
      return withoutSettings();
    }
    String origin =
        versions.size() == 1
            ? "Kept from the file in force."
            : "Kept from the file of the latest report. The JVMs did not all have the same one.";
    String lines = String.join("\n", latest);
    for (String variable : Arrays.asList(Logins.REDIS, Logins.SENTINEL)) {
      if (lines.contains(variable)) {
        origin +=
            " A report holds no password, so set " + variable + " to :PASSWORD or USER:PASSWORD.";
      }
    }
    return "\n" + comment("", origin) + lines + "\n";
  }

  /** Such a report still knows its own path, but not the variables that went into it. */
  private String withoutSettings() {
    String path = reportPaths.size() == 1 ? reportPaths.iterator().next() : "";
    String line = "report: " + CanonicalText.quoted(path);
    boolean usable = !path.contains("${") && AsWritten.isSound(Collections.singletonList(line));
    return "\n"
        + comment(
            "",
            "No report holds the settings of its policy file. Copy report, metrics, jmx, log, fleet and inbound from the file in force.")
        + (usable ? line + "\n" : "");
  }
}
