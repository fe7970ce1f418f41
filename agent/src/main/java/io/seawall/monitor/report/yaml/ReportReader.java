package io.seawall.monitor.report.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.seawall.guard.Count;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads a report. Keys that it does not know are skipped, so a later agent may add some. */
public final class ReportReader {
  static final int LARGEST_FILE = 32 * 1024 * 1024;

  /** A hundred times what an agent writes. Any more are counted together, as it would. */
  private static final int MOST_DESTINATIONS = 50_000;

  private static final Map<String, Count> COUNTS =
      Arrays.stream(Count.values()).collect(toMap(Count::key, count -> count));
  private static final Map<String, Gauge> GAUGES =
      Arrays.stream(Gauge.values()).collect(toMap(gauge -> gauge.key, gauge -> gauge));

  private static final String NO_REPORT =
      "this is not a report; name the file that the policy file's key 'report' names";

  private final Fields fields;
  private final Report report = new Report();
  private boolean namesAnAgent;
  private long version;
  private boolean complete;

  private ReportReader(Fields fields) {
    this.fields = fields;
    report.fileIsValid = false;
  }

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
    try (Reader text = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      return read(text);
    }
  }

  public static Report parse(String text) throws IOException {
    return read(new StringReader(text));
  }

  private static Report read(Reader text) throws IOException {
    try {
      Values values = new Values(text);
      ReportReader reader = new ReportReader(new Fields(values));
      reader.fields.mapping("", reader::readTopLevel);
      values.end();
      return reader.checked();
    } catch (MarkedYAMLException e) {
      int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
      throw new IOException("the report is damaged or cut short at line " + line, e);
    } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
      throw new IOException(NO_REPORT, e);
    }
  }

  private Report checked() throws IOException {
    if (!namesAnAgent) {
      throw new IOException(NO_REPORT);
    }
    if (version != ReportWriter.VERSION && !"version".equals(fields.damagedKey)) {
      throw new IOException(
          "the report has format version " + version + "; read it with the jar that wrote it");
    }
    if (!complete) {
      throw new IOException("the report is cut short; copy it again");
    }
    if (fields.damagedKey != null) {
      throw new IOException(
          "the report is damaged: the value of '" + fields.damagedKey + "' is not valid");
    }
    return report;
  }

  private void readTopLevel(String key) {
    switch (key) {
      case "agent":
        String agent = fields.textOrNull(key);
        namesAnAgent = agent != null;
        report.agentVersion = agent == null ? "" : agent;
        break;
      case "version":
        version = fields.number(key);
        break;
      case "complete":
        complete = fields.isTrue();
        break;
      case "host":
        report.host = fields.text(key);
        break;
      case "pid":
        report.writersPid = fields.number(key);
        break;
      case "jvm-id":
        report.jvmId = fields.text(key);
        break;
      case "fleet":
        report.fleetName = fields.text(key);
        break;
      case "fleet-connected":
        report.fleetConnected = fields.isTrue();
        break;
      case "fleet-replicas":
        report.fleetReplicas = fields.number(key);
        break;
      case "since":
        report.since = fields.text(key);
        break;
      case "written":
        report.written = fields.text(key);
        break;
      case "policy-file":
        report.policyFile = fields.text(key);
        break;
      case "checksum":
        report.checksum = fields.text(key);
        break;
      case "policy-file-valid":
        report.fileIsValid = fields.isTrue();
        break;
      case "mode":
        report.mode = fields.text(key);
        break;
      case "report":
        report.reportFile = fields.text(key);
        break;
      case "kept-settings":
        fields.texts(key, report.keptSettings);
        break;
      case "call-policies":
        fields.list(key, this::readCallPolicy);
        break;
      case "unused-policies":
        fields.texts(key, report.unusedPolicies);
        break;
      case "not-protected":
        fields.texts(key, report.unprotected);
        break;
      case "waiting-calls":
        fields.list(key, () -> WaitingReader.readOne(fields, report.waiting));
        break;
      case "destinations-left-out":
        report.destinationsLeftOut = fields.number(key);
        break;
      case "destinations":
        fields.list(key, this::readDestination);
        break;
      default:
        fields.skip();
    }
  }

  private void readCallPolicy() {
    CallPolicy policy = new CallPolicy();
    fields.mapping(
        "call-policies",
        key -> {
          if (key.equals("name")) {
            policy.name = fields.text(key);
          } else if (key.equals("call")) {
            fields.texts(key, policy.calls);
          } else if (key.equals("class")) {
            fields.texts(key, policy.classes);
          } else {
            fields.skip();
          }
        });
    report.callPolicies.add(policy);
  }

  private void readDestination() {
    Traffic traffic = new Traffic();
    fields.mapping("destinations", key -> readField(traffic, key));
    if (report.traffic.size() < MOST_DESTINATIONS) {
      report.traffic.add(traffic);
      return;
    }
    if (report.traffic.size() == MOST_DESTINATIONS) {
      report.traffic.add(Traffic.overflow());
    }
    Traffic others = report.traffic.get(MOST_DESTINATIONS);
    others.addCounts(traffic);
    others.latency.add(traffic.latency);
  }

  private void readField(Traffic traffic, String key) {
    switch (key) {
      case "destination":
        traffic.destination = fields.text(key);
        break;
      case "protocol":
        traffic.protocol = fields.text(key);
        break;
      case "hosts":
        fields.texts(key, traffic.hosts);
        break;
      case "database":
        traffic.database = fields.text(key);
        break;
      case "policy":
        traffic.policy = fields.text(key);
        break;
      case "mode":
        traffic.mode = fields.text(key);
        break;
      case "timeout-us":
        traffic.timeoutMicros = fields.number(key);
        break;
      case "calls-before-policy":
        traffic.callsBeforePolicy = fields.number(key);
        break;
      case "latency-us":
        traffic.latency.add(fields.latency(key));
        break;
      case "connect-latency-us":
        traffic.connectLatency.add(fields.latency(key));
        break;
      case "breaker":
        traffic.breaker = fields.text(key);
        break;
      case "breaker-history":
        fields.texts(key, traffic.breakerHistory);
        break;
      case "callers":
        fields.list(key, () -> readCaller(traffic));
        break;
      default:
        readFigure(traffic, key);
    }
  }

  private void readFigure(Traffic traffic, String key) {
    Count count = COUNTS.get(key);
    Gauge gauge = GAUGES.get(key);
    if (count != null) {
      traffic.counts.put(count, fields.number(key));
    } else if (gauge != null) {
      traffic.gauges.put(gauge, fields.number(key));
    } else {
      fields.skip();
    }
  }

  private void readCaller(Traffic traffic) {
    StringBuilder name = new StringBuilder();
    Caller caller = new Caller();
    fields.mapping(
        "callers",
        key -> {
          if (key.equals("class")) {
            name.append(fields.text(key));
          } else if (key.equals("samples")) {
            caller.samples = fields.number(key);
          } else if (key.equals("long-reads")) {
            caller.longReads = fields.number(key);
          } else if (key.equals("slow-us")) {
            caller.slow.add(fields.latency(key));
          } else {
            fields.skip();
          }
        });
    traffic.callers.put(name.toString(), caller);
  }
}
