package io.seawall.policy.yaml;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Outputs;
import io.seawall.policy.PageAccess;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.HostPattern;
import io.seawall.policy.match.Match;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Builds the model from settings that are merged and valid. */
final class Policies {
  private Policies() {}

  /** {@code own} is the policy as it was written, without what it inherits. */
  static Policy of(Setting policy, Setting own, Mode ceiling) {
    Match match = match(policy.get("match"));
    boolean inheritsRetry = policy.isOn("retry") && own.find("retry") == null;
    boolean inheritsIdle = Inapplicable.inheritsIdleOnSockets(policy, own, match);
    Setting applied = inheritsIdle ? Inapplicable.withoutIdleIfUnused(policy, match) : policy;
    return policy(applied, ceiling, match, inheritsRetry, inheritsIdle);
  }

  static InboundPolicy inbound(Setting inbound, Mode ceiling) {
    Setting match = inbound.get("match");
    List<String> any = Collections.emptyList();
    List<Protocol> served = Protocol.having("inbound", Protocol.named(match.list("protocol")));
    Match requests =
        new Match(any, any, served, match.list("path"), match.list("method"), any, any);
    return new InboundPolicy(inbound, policy(inbound, ceiling, requests, false, false));
  }

  private static Policy policy(
      Setting policy, Mode ceiling, Match match, boolean inheritsRetry, boolean inheritsIdle) {
    Mode mode = mode(policy).cappedBy(ceiling);
    return new Policy(
        policy,
        mode,
        match,
        inheritsRetry,
        inheritsIdle,
        Inapplicable.textOf(policy, mode, match, inheritsRetry, inheritsIdle));
  }

  static Outputs outputs(Setting file, FleetSection fleet) {
    boolean jmx = file.isOn("jmx");
    StringBuilder text = new StringBuilder(fleet.canonicalText());
    for (String key : Arrays.asList("report", "metrics")) {
      text.append(file.has(key) ? key + ": " + CanonicalText.of(file.get(key)) + "\n" : "");
    }
    text.append(jmx ? "jmx: true\n" : "");
    Setting log = file.get("log");
    boolean json = log.text("format").equals("json");
    text.append(json || log.has("file") ? "log: " + CanonicalText.of(log) + "\n" : "");
    HostPattern metrics = file.has("metrics") ? HostPattern.parse(file.text("metrics")) : null;
    String page = file.text("status-page");
    text.append(metrics == null || page.equals("local") ? "" : "status-page: " + page + "\n");
    return new Outputs(
        file.textOrNull("report"),
        metrics == null ? null : metrics.written,
        PageAccess.valueOf(page.toUpperCase(Locale.ROOT)),
        jmx,
        fleet.settings != null,
        json,
        log.textOrNull("file"),
        text.toString());
  }

  static Mode mode(Setting parent) {
    return Mode.valueOf(parent.text("mode").toUpperCase(Locale.ROOT));
  }

  private static Match match(Setting match) {
    return new Match(
        match.list("host"),
        match.list("class"),
        match.has("call") ? Protocol.all() : Protocol.named(match.list("protocol")),
        match.list("path"),
        match.list("method"),
        match.list("database"),
        match.list("call"));
  }
}
