package io.seawall.command.suggest;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;

import io.seawall.client.Frameworks;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Caller;
import io.seawall.monitor.report.Latency;
import io.seawall.policy.Durations;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.yaml.CanonicalText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The suggested policies for one destination: those of its slow callers, then its own. */
final class DestinationPolicies {
  private static final int LEAST_BULKHEAD = 10;
  private static final int LONGEST_NAME = 90;

  private final StringBuilder text = new StringBuilder();
  private final Evidence evidence;
  private final Set<String> names;

  private DestinationPolicies(Evidence evidence, Set<String> names) {
    this.evidence = evidence;
    this.names = names;
  }

  /** Adds the names that it uses to {@code names}. */
  static String of(Evidence evidence, Set<String> names) {
    DestinationPolicies policies = new DestinationPolicies(evidence, names);
    policies.write();
    return policies.text.toString();
  }

  private void write() {
    if (evidence.hosts.isEmpty() && evidence.database.isEmpty() && evidence.methods == null) {
      note(
          evidence.destination
              + ": no policy of its own, since its URL names no host or database.");
      return;
    }
    if (evidence.canHave(Protocol.TIMED_BY_WAITS)) {
      writeSocketLimits();
      return;
    }
    Latency usual = new Latency();
    usual.add(evidence.latency);
    Map<String, Caller> slowCallers = new TreeMap<>();
    evidence.callers.forEach(
        (name, caller) -> {
          if (Frameworks.isMigrationTool(name)) {
            usual.subtract(caller.slow);
          } else if (!name.equals(Caller.UNKNOWN) && evidence.isSlowByNature(caller)) {
            usual.subtract(caller.slow);
            slowCallers.put(name, caller);
          }
        });
    boolean enough = usual.count() >= TimeoutChoice.ENOUGH_CALLS;
    slowCallers.forEach(
        (name, caller) -> {
          if (enough || hasATimeout(caller)) {
            writeSlowCaller(name, caller);
          }
        });
    if (enough) {
      writeUsual(usual);
    } else if (!slowCallers.isEmpty()
        && evidence.latency.count() >= TimeoutChoice.ENOUGH_CALLS
        && text.length() == 0
        && !evidence.readsAtLength()) {
      // Slow is simply how this destination answers.
      writeUsual(evidence.latency);
    } else {
      note(
          String.format(
              Locale.ROOT,
              "This only ends hangs. A closer timeout needs 1,000 successful calls, and the reports hold %,d%s.",
              usual.count(),
              slowCallers.isEmpty() ? "" : " besides those of slow callers"));
      begin(evidence.destination, null);
      writeHangLimits();
    }
  }

  private void writeSocketLimits() {
    noteCallers();
    begin(evidence.destination, null);
    String doubt = SocketDoubts.about(evidence);
    if (doubt == null) {
      reason("This only ends hangs, since a socket does not show which answers may take long.");
    } else {
      reason(doubt);
      key("mode", "observe");
    }
    writeHangLimits();
  }

  private static boolean hasATimeout(Caller caller) {
    return caller.longReads == 0 && caller.slow.count() >= TimeoutChoice.ENOUGH_CALLS;
  }

  private void writeSlowCaller(String className, Caller caller) {
    note(
        className
            + (caller.longReads > 0
                ? whatATimeoutWouldCut()
                : " makes slow calls, of up to "
                    + Latency.format(caller.slow.max())
                    + (hasATimeout(caller) ? "." : ", and too few to choose a timeout from.")));
    begin(
        className.substring(className.lastIndexOf('.') + 1) + " to " + evidence.destination,
        className);
    if (hasATimeout(caller)) {
      writeLimits(new TimeoutChoice(caller.slow, evidence.slowestConnectMicros));
    } else {
      key("mode", "observe");
    }
  }

  private String whatATimeoutWouldCut() {
    return evidence.canHave(Protocol.CALLS_LOOK_ALIKE)
        ? " makes calls that may be long polls, which a timeout would cut. Give their paths a policy of their own."
        : " reads long responses, which a timeout would cut. To end stalls, replace the mode with timeout: {idle: 60s}.";
  }

  private void noteCallers() {
    String callers = evidence.callers.keySet().stream().limit(5).collect(joining(", "));
    note(
        callers.isEmpty()
            ? "No calling class was seen."
            : "Called by " + callers + (evidence.callers.size() > 5 ? " and others." : "."));
  }

  private void writeUsual(Latency usual) {
    noteCallers();
    begin(evidence.destination, null);
    Caller unknown = evidence.callers.get(Caller.UNKNOWN);
    if (unknown != null && unknown.longReads > 0) {
      reason(
          "This only ends hangs: "
              + (evidence.canHave(Protocol.CALLS_LOOK_ALIKE)
                  ? "some calls may be long polls"
                  : "long responses were read")
              + ", and no class sets them apart.");
      writeHangLimits();
    } else {
      writeLimits(new TimeoutChoice(usual, evidence.slowestConnectMicros));
    }
  }

  private void writeLimits(TimeoutChoice timeout) {
    reason(
        timeout.reason
            + (evidence.cutShort == 0
                ? ""
                : " The figures lack "
                    + evidence.cutShort
                    + " tries that a timeout in force ended."));
    if (timeout.micros == 0) {
      writeHangLimits();
      return;
    }
    if (evidence.canHave("timeout")) {
      key("timeout", Durations.format(timeout.micros * 1000));
    }
    if (evidence.canHave("bulkhead")) {
      reason(
          "Twice the peak of "
              + evidence.peakConcurrency
              + " at once in one JVM, and at least "
              + LEAST_BULKHEAD
              + ".");
      key("bulkhead", "" + Math.max(LEAST_BULKHEAD, 2 * evidence.peakConcurrency));
    }
    if (evidence.canHave("breaker")) {
      key("breaker", "on");
    }
  }

  private void writeHangLimits() {
    for (Protocol protocol : Protocol.named(singletonList(evidence.protocol))) {
      text.append(
          HangLimits.keys(
              protocol, evidence.latency.max(), evidence.streams > 0, evidence.readsAtLength()));
    }
  }

  private void begin(String title, @Nullable String className) {
    String stem = title.substring(0, Math.min(title.length(), LONGEST_NAME));
    String name = stem;
    for (int copy = 2; !names.add(name); copy++) {
      name = stem + " " + copy;
    }
    text.append("  - name: ").append(literal(name)).append('\n');
    List<String> classes = className == null ? emptyList() : singletonList(className);
    CallPolicy methods = evidence.methods;
    key(
        "match",
        methods == null
            ? "{protocol: "
                + literal(evidence.protocol)
                + condition(", host: ", evidence.hosts)
                + (evidence.database.isEmpty() ? "" : ", database: " + literal(evidence.database))
                + condition(", class: ", classes)
                + "}"
            : "{"
                + condition("call: ", methods.calls)
                + condition(", class: ", classes.isEmpty() ? methods.classes : classes)
                + "}");
  }

  private static String condition(String key, List<String> values) {
    String list = values.stream().map(DestinationPolicies::literal).collect(joining(", "));
    return values.isEmpty() ? "" : key + (values.size() == 1 ? list : "[" + list + "]");
  }

  /** No text of a report may read the environment; in a match, the question mark is refused. */
  private static String literal(String value) {
    return CanonicalText.quoted(value.replace("${", "?{"));
  }

  private void note(String note) {
    text.append('\n').append(Suggestion.comment("  ", note));
  }

  private void reason(String reason) {
    text.append(Suggestion.comment("    ", reason));
  }

  private void key(String key, String value) {
    text.append("    ").append(key).append(": ").append(value).append('\n');
  }
}
