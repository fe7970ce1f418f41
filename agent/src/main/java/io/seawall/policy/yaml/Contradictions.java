package io.seawall.policy.yaml;

import java.util.HashMap;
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
    checkOrder(written.find("retry"), "backoff", "max-backoff");
    Setting match = written.find("match");
    if (match != null && match.node != null) {
      checkProtocol(match, match.node);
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

  private void checkProtocol(Setting match, Node at) {
    String protocol =
        match.has("protocol") && match.list("protocol").size() == 1 ? match.text("protocol") : "";
    String http =
        match.has("path")
            ? "path"
            : match.has("method") ? "method" : protocol.equals("http") ? "protocol: http" : null;
    String jdbc =
        match.has("database") ? "database" : protocol.equals("jdbc") ? "protocol: jdbc" : null;
    if (http != null && jdbc != null) {
      findings.error(
          at,
          "no call has both " + http + " and " + jdbc,
          "remove one, or write a policy for HTTP and another for JDBC");
    }
  }
}
