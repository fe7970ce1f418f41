package io.seawall.command.suggest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A policy file worked out from the reports of a service's JVMs. It is always valid. */
public final class Suggestion {
  /** Well within the limits on a policy file, whatever one more destination adds. */
  private static final int MOST_BYTES = 1_500_000;

  private static final String HEADING =
      "#\n"
          + "# Each timeout is a margin times p99.9, so that at most 0.1% of healthy calls are cut. Reports know\n"
          + "# only the traffic that they saw: think of monthly jobs and peak days before you enforce this.\n"
          + "# No retries are suggested. Add 'retry: on' where you want safe requests repeated.\n"
          + "version: 1\n";

  private static final String MIGRATIONS =
      "\npolicies:\n"
          + "  # Migrations may run for hours.\n"
          + "  - name: migrations\n"
          + "    match: {class: [org.flywaydb.**, liquibase.**]}\n"
          + "    mode: off\n";

  private final Map<String, Evidence> destinations = new TreeMap<>();
  private final Map<String, Evidence> callPolicies = new LinkedHashMap<>();
  private final Set<String> remarks = new TreeSet<>();
  private int reports;
  private final KeptSettings kept = new KeptSettings();

  public void add(Report report) {
    reports++;
    kept.add(report);
    for (CallPolicy policy : report.callPolicies) {
      if (!policy.calls.isEmpty()) {
        callPolicies.putIfAbsent(policy.name, new Evidence(policy));
      }
    }
    for (Traffic traffic : report.traffic) {
      if (traffic.protocol.equals(Traffic.INBOUND)) {
        continue;
      }
      if (traffic.destination.equals(Traffic.OVERFLOW)) {
        remarks.add("A report was full, so some destinations are missing here.");
      } else if (traffic.mode.equals("off")) {
        if (!traffic.policy.equals("migrations")) {
          remarks.add(
              "Policy '"
                  + traffic.policy
                  + "' is off, so its calls were not measured; copy it to the top of the policies.");
        }
      } else if (traffic.protocol.equals(Evidence.METHODS)) {
        Evidence methods = callPolicies.get(traffic.policy);
        if (methods != null) {
          methods.add(traffic);
        }
      } else {
        destinations
            .computeIfAbsent(
                traffic.protocol + " " + traffic.destination, key -> new Evidence(traffic))
            .add(traffic);
      }
    }
  }

  public String text() {
    StringBuilder policies = new StringBuilder(MIGRATIONS);
    List<Evidence> busiestFirst = new ArrayList<>(destinations.values());
    busiestFirst.sort(Comparator.comparingLong((Evidence evidence) -> evidence.calls).reversed());
    busiestFirst.sort(Comparator.comparing(Evidence::lacksAPort));
    // These may overlap, so they keep their order.
    busiestFirst.addAll(0, callPolicies.values());
    Set<String> names = new HashSet<>(Collections.singleton("migrations"));
    String catchAlls = catchAlls(names);
    long bytes = 0;
    for (Evidence evidence : busiestFirst) {
      if (bytes > MOST_BYTES) {
        remarks.add("There are too many destinations for one file, so the quietest are left out.");
        break;
      }
      String text = DestinationPolicies.of(evidence, names);
      if (!isValid(MIGRATIONS + text)) {
        text =
            "\n"
                + comment(
                    "  ",
                    evidence.destination + ": no policy of its own, since a match cannot name it.");
      }
      bytes += text.getBytes(UTF_8).length;
      policies.append(text);
    }
    return comment(
            "", "Suggested by Seawall from " + reports + (reports == 1 ? " report." : " reports."))
        + HEADING
        + kept.text()
        + remarks.stream().limit(100).map(remark -> comment("", remark)).collect(joining())
        + policies
        + catchAlls;
  }

  /** For the protocols that a policy covers without naming them. */
  private static String catchAlls(Set<String> names) {
    StringBuilder text = new StringBuilder("\n  # These end the hangs of all other calls.\n");
    for (Protocol protocol : Protocol.named(Collections.emptyList())) {
      String name = "other-" + protocol.word;
      names.add(name);
      text.append("  - name: " + name + "\n    match: {protocol: " + protocol.word + "}\n");
      text.append(HangLimits.keys(protocol, 0, false, false));
    }
    return text.toString();
  }

  /** Wrapped between words, and safe for any text. */
  static String comment(String indent, String text) {
    StringBuilder lines = new StringBuilder();
    Matcher line =
        Pattern.compile("(.{1,100})(?: |$)|.{100}")
            .matcher(
                Text.printable(text).replaceAll("[\\x{d800}-\\x{dfff}\\x{fffe}\\x{ffff}]", "?"));
    while (line.find()) {
      lines.append(indent).append("# ").append(line.group().trim()).append('\n');
    }
    return lines.toString();
  }

  private static boolean isValid(String file) {
    try {
      PolicyReader.parse(file);
      return true;
    } catch (InvalidPolicyException unusableName) {
      return false;
    }
  }
}
