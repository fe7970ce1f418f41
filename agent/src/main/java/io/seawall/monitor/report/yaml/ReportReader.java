package io.seawall.monitor.report.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.guard.Count;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads a report. Keys that it does not know are skipped, so a later agent may add some. */
public final class ReportReader {
  private static final int LARGEST_FILE = 32 * 1024 * 1024;

  /** SnakeYAML takes quadratic time over one token. */
  private static final Pattern LONG_LINE = Pattern.compile("^.{20000}", Pattern.MULTILINE);

  private static final String NO_REPORT =
      "this is not a report; name the file that the policy file's key 'report' names";

  private ReportReader() {}

  /** An exception's message says what is wrong, without the file's name. */
  public static Report read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          Files.exists(file)
              ? NO_REPORT
              : "there is no such file; the agent writes it within 10 s of its start");
    }
    if (Files.size(file) > LARGEST_FILE) {
      throw new IOException("the file is larger than 32 MiB, which no report is");
    }
    return parse(new String(Files.readAllBytes(file), UTF_8));
  }

  public static Report parse(String text) throws IOException {
    Fields top = load(text);
    if (!top.has("agent")) {
      throw new IOException(NO_REPORT);
    }
    if (top.number("version") != ReportWriter.VERSION) {
      throw new IOException(
          "the report has format version "
              + top.number("version")
              + "; read it with the jar that wrote it");
    }
    if (!top.isTrue("complete")) {
      throw new IOException("the report is cut short; copy it again");
    }
    Report report = new Report();
    report.agentVersion = top.text("agent");
    report.since = top.text("since");
    report.written = top.text("written");
    report.policyFile = top.text("policy-file");
    report.checksum = top.text("checksum");
    report.fileIsValid = top.isTrue("policy-file-valid");
    report.mode = top.text("mode");
    report.reportFile = top.text("report");
    report.keptSettings.addAll(top.texts("kept-settings"));
    report.unusedPolicies.addAll(top.texts("unused-policies"));
    report.unprotected.addAll(top.texts("not-protected"));
    for (Fields destination : top.mappings("destinations")) {
      report.traffic.add(traffic(destination));
    }
    return report;
  }

  private static Fields load(String text) throws IOException {
    if (LONG_LINE.matcher(text).find()) {
      throw new IOException(NO_REPORT);
    }
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(LARGEST_FILE);
    limits.setAllowDuplicateKeys(false);
    limits.setMaxAliasesForCollections(0);
    Object root;
    try {
      root = new Yaml(new SafeConstructor(limits)).load(text);
    } catch (MarkedYAMLException e) {
      int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
      throw new IOException("the report is damaged or cut short at line " + line, e);
    } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
      throw new IOException(NO_REPORT, e);
    }
    if (!(root instanceof Map)) {
      throw new IOException(NO_REPORT);
    }
    return new Fields(root, "");
  }

  private static Traffic traffic(Fields fields) throws IOException {
    Traffic traffic = new Traffic();
    traffic.destination = fields.text("destination");
    traffic.protocol = fields.text("protocol");
    traffic.hosts.addAll(fields.texts("hosts"));
    traffic.database = fields.text("database");
    traffic.policy = fields.text("policy");
    traffic.mode = fields.text("mode");
    traffic.timeoutMicros = fields.number("timeout-us");
    for (Count count : Count.values()) {
      traffic.counts.put(count, fields.number(count.key()));
    }
    for (Gauge gauge : Gauge.values()) {
      traffic.gauges.put(gauge, fields.number(gauge.key));
    }
    traffic.latency.add(fields.latency("latency-us"));
    traffic.connectLatency.add(fields.latency("connect-latency-us"));
    traffic.breaker = fields.text("breaker");
    traffic.breakerHistory.addAll(fields.texts("breaker-history"));
    for (Fields written : fields.mappings("callers")) {
      Caller caller = traffic.caller(written.text("class"));
      caller.samples = written.number("samples");
      caller.longReads = written.number("long-reads");
      caller.slow.add(written.latency("slow-us"));
    }
    return traffic;
  }
}
