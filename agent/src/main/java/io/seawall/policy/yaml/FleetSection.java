package io.seawall.policy.yaml;

import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.settings.BulkheadSettings;
import io.seawall.policy.settings.FleetSettings;
import io.seawall.policy.settings.RedisUrl;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Reads {@code fleet}, and checks the limits that depend on it. */
final class FleetSection {
  /** About how long a replica that holds no permit needs to get one. */
  private static final long HANDOVER_NANOS = 1_000_000_000L;

  /** Null without a fleet, and in a file with errors. */
  final @Nullable FleetSettings settings;

  private final Findings findings;
  private final boolean missing;

  FleetSection(Setting fleet, Node root, Findings findings) {
    this.findings = findings;
    // A section that was refused is off too, and has been reported.
    missing = !fleet.on && (fleet.node == null || !findings.hasErrors());
    if (fleet.on) {
      new Contradictions(findings).checkComplete(fleet, root);
    }
    settings = fleet.on && !findings.hasErrors() ? new FleetSettings(fleet) : null;
    if (settings != null && settings.caFile != null && !settings.redis.tls) {
      findings.warn(
          fleet.get("ca-file").nodeOr(root),
          "the connection to Redis does not use TLS, although there is a ca-file",
          "start redis with rediss://");
    }
  }

  /** Takes a policy with all that it inherits. */
  void checkScopes(Setting policy, Node root) {
    for (String name : Arrays.asList("rate-limit", "bulkhead")) {
      Setting limit = policy.find(name);
      if (limit == null || !limit.on || !"fleet".equals(limit.textOrNull("scope"))) {
        continue;
      }
      if (missing) {
        findings.error(
            limit.get("scope").nodeOr(root),
            "scope: fleet needs a fleet",
            "add fleet: {redis: \"redis://host:6379\", name: my-service} at the top level");
      }
      if ("auto".equals(limit.textOrNull("max-concurrent"))) {
        findings.error(
            limit.get("max-concurrent").nodeOr(root),
            "auto finds a limit for one JVM, and this bulkhead has scope: fleet from line "
                + Findings.line(limit.get("scope").nodeOr(root)),
            "write a number, or {max-concurrent: auto, scope: jvm}");
      }
    }
  }

  void warnOfSmallBulkhead(Setting merged, Policy policy, Node at) {
    BulkheadSettings bulkhead = policy.bulkhead;
    if (settings != null
        && policy.mode != Mode.OFF
        && bulkhead != null
        && bulkhead.fleetWide
        && bulkhead.maxConcurrent < settings.replicas
        && bulkhead.maxWaitNanos < HANDOVER_NANOS) {
      findings.warn(
          merged.get("bulkhead").nodeOr(at),
          "this bulkhead has fewer places than there are replicas, and one that holds none needs up to a second to get one",
          "set max-wait to 1s or more");
    }
  }

  /** As a line of YAML with no password; empty without a fleet. */
  String canonicalText() {
    if (settings == null) {
      return "";
    }
    Set<String> sentinels = new TreeSet<>();
    for (RedisUrl sentinel : settings.sentinels) {
      sentinels.add(CanonicalText.quoted(sentinel.toString()));
    }
    return "fleet: {redis: "
        + CanonicalText.quoted(settings.redis.toString())
        + (sentinels.isEmpty() ? "" : ", sentinels: " + sentinels)
        + (settings.caFile == null ? "" : ", ca-file: " + CanonicalText.quoted(settings.caFile))
        + (", name: " + CanonicalText.quoted(settings.name))
        + (", replicas: " + settings.replicas + "}\n");
  }
}
