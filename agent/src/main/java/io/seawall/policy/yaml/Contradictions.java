package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.CallPattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Finds the errors that no single value shows. */
final class Contradictions {
  private final Findings findings;
  private final Map<String, Node> names = new HashMap<>();

  Contradictions(Findings findings) {
    this.findings = findings;
  }

  /** Checks values that stand side by side, in {@code defaults} or in one policy. */
  void checkWritten(Setting written) {
    checkOrder(written.find("timeout"), "attempt", "total");
    checkConnect(written.find("timeout"));
    checkOrder(written.find("retry"), "backoff", "max-backoff");
    Setting match = written.find("match");
    if (match != null && match.node != null) {
      checkProtocol(written, match, match.node);
    }
    Setting name = written.find("name");
    if (name != null && name.node != null && name.on) {
      Node at = written.nodeOr(name.node);
      Node first = names.putIfAbsent(written.text("name"), at);
      if (first != null) {
        findings.error(
            at,
            "the policy on line " + Findings.line(first) + " has the same name",
            "give each policy its own name");
      }
    }
  }

  /** Checks that a policy or section, with all that it inherits, has what it needs. */
  void checkComplete(Setting merged, Node parent) {
    Node at = merged.nodeOr(parent);
    for (Key key : merged.key.children) {
      if (key.presence == Key.Presence.REQUIRED && merged.lacks(key.name)) {
        findings.error(
            at,
            key.name + " is missing " + Hints.within(merged.key),
            "add it, with " + key.kind.expected);
      } else if (key.shape == Key.Shape.SECTION && merged.get(key.name).on) {
        checkComplete(merged.get(key.name), at);
      }
    }
    if (merged.key.name.equals("breaker")
        && merged.lacks("failure-rate")
        && merged.lacks("consecutive-failures")) {
      findings.error(
          at,
          "this breaker can never open",
          "set failure-rate or consecutive-failures, or write breaker: off");
    }
    if (merged.key.name.equals("fault") && merged.lacks("delay") && merged.lacks("error")) {
      findings.error(at, "this fault does nothing", "give it a delay or an error");
    }
    if (merged.key.name.equals("fallback") && merged.has("status") && merged.has("body")) {
      int status = merged.count("status");
      if ((status == 204 || status == 205 || status == 304) && !merged.text("body").isEmpty()) {
        findings.error(
            at, "a response with status " + status + " has no body", "remove the body, or use 200");
      }
    }
  }

  private void checkOrder(@Nullable Setting section, String lower, String upper) {
    if (section != null
        && section.node != null
        && section.has(lower)
        && section.nanos(upper) < section.nanos(lower)) {
      findings.error(
          section.get(upper).nodeOr(section.node),
          upper + " is below the " + lower + " beside it",
          "raise " + upper + " or lower " + lower);
    }
  }

  /** Only a warning, since it does no harm. One that is inherited is meant for other policies. */
  private void checkConnect(@Nullable Setting timeout) {
    if (timeout != null
        && timeout.node != null
        && timeout.has("connect")
        && timeout.nanos("connect") > Math.min(timeout.nanos("attempt"), timeout.nanos("total"))) {
      findings.warn(
          timeout.get("connect").nodeOr(timeout.node),
          "the try times out before connect does",
          "set connect below the attempt or total beside it");
    }
  }

  /**
   * Each key of a match leaves only the protocols that have it. For example, {@code database}
   * leaves JDBC, so neither {@code path} nor {@code fallback} can stand beside it.
   */
  private void checkProtocol(Setting policy, Setting match, Node at) {
    List<String> words =
        match.has("protocol") ? match.list("protocol") : Collections.<String>emptyList();
    Map<String, List<Protocol>> conditions = new LinkedHashMap<>();
    for (Key key : match.key.children) {
      List<Protocol> having = Protocol.having(key.name, Protocol.all());
      if (match.has(key.name) && !having.isEmpty()) {
        conditions.put(key.name, having);
      }
    }
    if (!words.isEmpty()) {
      conditions.put("protocol: " + String.join(", ", words), Protocol.named(words));
    }
    boolean hasCall = match.find("call") != null && !match.lacks("call");
    if (!hasCall && !Protocol.having("call", Protocol.named(words)).isEmpty()) {
      findings.error(at, "protocol: call names no method", "add call, with " + Kind.CALL.expected);
    }
    for (String call :
        hasCall && match.has("call") ? match.list("call") : Collections.<String>emptyList()) {
      if (new CallPattern(call).reachesTheJdkOrTheAgent()) {
        findings.error(
            match.get("call").nodeOr(at),
            "\"" + call + "\" reaches into the JDK or the agent",
            "name your own class or a library's, beginning with its package");
      }
    }
    List<Protocol> left = words.isEmpty() && !hasCall ? Protocol.named(words) : Protocol.all();
    String reason = "no protocol named";
    for (Map.Entry<String, List<Protocol>> condition : conditions.entrySet()) {
      List<Protocol> both = new ArrayList<>(left);
      both.retainAll(condition.getValue());
      if (both.isEmpty()) {
        reportConflict(reason, left.get(0), condition.getKey(), condition.getValue().get(0), at);
        checkSections(policy, left, reason, at);
        checkSections(policy, condition.getValue(), condition.getKey(), at);
        return;
      }
      reason = both.size() < left.size() ? condition.getKey() : reason;
      left = both;
    }
    checkSections(policy, left, reason, at);
  }

  /** Names the two in the order of the table of protocols. */
  private void reportConflict(String key, Protocol its, String otherKey, Protocol other, Node at) {
    if (Protocol.all().indexOf(its) > Protocol.all().indexOf(other)) {
      reportConflict(otherKey, other, key, its, at);
      return;
    }
    findings.error(
        at,
        "no call has both " + key + " and " + otherKey,
        "remove one, or write a policy for " + its.title + " and another for " + other.title);
  }

  /** Refuses a section that is written in the policy itself and acts on none of its calls. */
  private void checkSections(Setting policy, List<Protocol> protocols, String reason, Node at) {
    for (Key key : Keys.DEFAULTS.children) {
      Setting section = policy.find(key.name);
      if (section == null
          || !(key.isLeaf() ? policy.has(key.name) : section.on)
          || !Protocol.having(key.name, protocols).isEmpty()) {
        continue;
      }
      List<String> titles = new ArrayList<>();
      for (Protocol protocol : Protocol.having(key.name, Protocol.all())) {
        titles.add(protocol.title);
      }
      // No protocol lists the mode, which is for all.
      if (!titles.isEmpty()) {
        findings.error(
            at,
            key.name + " is for " + Text.oneOf(titles) + ", and this policy has " + reason,
            "remove it");
        return;
      }
    }
  }
}
