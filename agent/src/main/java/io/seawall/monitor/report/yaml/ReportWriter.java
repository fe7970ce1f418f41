package io.seawall.monitor.report.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.stream.Collectors.joining;

import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Latency;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingCalls;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a report as YAML. docs/monitoring.md describes the format. */
public final class ReportWriter {
  static final int VERSION = 1;

  private static final String HEADING = "# Seawall report\n";

  private ReportWriter() {}

  /** Replaces the file in one step, unless it is something else, such as the policy file. */
  public static void write(Report report, Path file) throws IOException {
    if (Files.exists(file) && !isEmptyOrAReport(file)) {
      throw new FileSystemException(file.toString(), null, "it exists and is not a report");
    }
    String suffix = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path draft = file.resolveSibling("." + file.getFileName() + "." + suffix);
    try {
      try (Writer out =
          new BufferedWriter(
              new OutputStreamWriter(Files.newOutputStream(draft, CREATE_NEW), UTF_8))) {
        copyPermissions(file, draft);
        write(report, out);
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public static String text(Report report) throws IOException {
    StringWriter text = new StringWriter();
    write(report, text);
    return text.toString();
  }

  private static void write(Report report, Writer out) throws IOException {
    Map<String, Object> top = new LinkedHashMap<>();
    top.put("version", VERSION);
    top.put("agent", report.agentVersion);
    if (!report.jvmId.isEmpty()) {
      top.put("host", report.host);
      top.put("pid", report.writersPid);
      top.put("jvm-id", report.jvmId);
    }
    if (!report.fleetName.isEmpty()) {
      top.put("fleet", report.fleetName);
      top.put("fleet-connected", report.fleetConnected);
      top.put("fleet-replicas", report.fleetReplicas);
    }
    top.put("since", report.since);
    top.put("written", report.written);
    top.put("policy-file", report.policyFile);
    top.put("checksum", report.checksum);
    top.put("policy-file-valid", report.fileIsValid);
    top.put("mode", report.mode);
    top.put("report", report.reportFile);
    if (!report.keptSettings.isEmpty()) {
      top.put("kept-settings", report.keptSettings);
    }
    if (!report.callPolicies.isEmpty()) {
      top.put("call-policies", report.callPolicies.stream().map(ReportWriter::fields).iterator());
    }
    top.put("unused-policies", report.unusedPolicies);
    top.put("not-protected", report.unprotected);
    top.put("destinations", report.traffic.stream().map(ReportWriter::fields).iterator());
    if (report.destinationsLeftOut > 0) {
      top.put("destinations-left-out", report.destinationsLeftOut);
    }
    if (!report.waiting.isEmpty()) {
      top.put("waiting-calls", report.waiting.stream().map(ReportWriter::fields).iterator());
    }
    // A copy that was cut short is still valid YAML.
    top.put("complete", true);
    out.write(HEADING);
    new YamlOutput(out).document(top);
  }

  /** Only where they differ, since some mounts give all files the same and refuse any change. */
  private static void copyPermissions(Path file, Path draft) throws IOException {
    if (Files.exists(file)
        && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Set<PosixFilePermission> chosen = Files.getPosixFilePermissions(file);
      if (!chosen.equals(Files.getPosixFilePermissions(draft))) {
        Files.setPosixFilePermissions(draft, chosen);
      }
    }
  }

  private static boolean isEmptyOrAReport(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = new byte[HEADING.length()];
      return in.read(start) < 0 || new String(start, UTF_8).equals(HEADING);
    }
  }

  private static Map<String, Object> fields(Traffic traffic) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("destination", traffic.destination);
    fields.put("protocol", traffic.protocol);
    fields.put("hosts", traffic.hosts);
    fields.put("database", traffic.database);
    fields.put("policy", traffic.policy);
    fields.put("mode", traffic.mode);
    fields.put("timeout-us", traffic.timeoutMicros);
    traffic.counts.forEach((count, value) -> fields.put(count.key(), value));
    fields.put("calls-before-policy", traffic.callsBeforePolicy);
    traffic.gauges.forEach((gauge, value) -> fields.put(gauge.key, value));
    fields.put("latency-us", buckets(traffic.latency));
    fields.put("connect-latency-us", buckets(traffic.connectLatency));
    fields.put("breaker", traffic.breaker);
    fields.put("breaker-history", traffic.breakerHistory);
    List<Object> callers = new ArrayList<>();
    traffic.callers.forEach((name, caller) -> callers.add(fields(name, caller)));
    fields.put("callers", callers);
    return withoutBlanks(fields);
  }

  private static Map<String, Object> fields(WaitingCalls calls) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("destination", calls.destination);
    fields.put("phase", calls.phase);
    fields.put("class", calls.caller);
    fields.put("calls", calls.count);
    fields.put("blocked-threads", calls.threadCount);
    fields.put("threads", calls.threads);
    withoutBlanks(fields);
    if (calls.oldestMillis != WaitingCalls.UNKNOWN_AGE) {
      fields.put("oldest-ms", calls.oldestMillis);
    }
    return fields;
  }

  private static Map<String, Object> fields(CallPolicy policy) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", policy.name);
    fields.put("call", policy.calls);
    fields.put("class", policy.classes);
    return withoutBlanks(fields);
  }

  private static Map<String, Object> fields(String className, Caller caller) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("class", className);
    fields.put("samples", caller.samples);
    fields.put("long-reads", caller.longReads);
    fields.put("slow-us", buckets(caller.slow));
    return withoutBlanks(fields);
  }

  private static Map<String, Object> withoutBlanks(Map<String, Object> fields) {
    fields
        .values()
        .removeIf(
            value ->
                value.equals("")
                    || value.equals(0L)
                    || (value instanceof Collection && ((Collection<?>) value).isEmpty()));
    return fields;
  }

  private static String buckets(Latency latency) {
    return latency.buckets().entrySet().stream()
        .map(bucket -> bucket.getKey() + "=" + bucket.getValue())
        .collect(joining(" "));
  }
}
