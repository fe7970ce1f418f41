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

  private void checkProtocol(Setting policy, Setting match, Node at) {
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
    Setting fallback = policy.find("fallback");
    boolean hasFallback = fallback != null && fallback.on;
    if (jdbc != null && (hasFallback || policy.has("deadline-header"))) {
      findings.error(
          at,
          (hasFallback ? "fallback" : "deadline-header")
              + " is for HTTP, and this policy has "
              + jdbc,
          "remove it");
    }
  }
}
