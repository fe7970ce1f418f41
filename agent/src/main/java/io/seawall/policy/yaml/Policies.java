package io.seawall.policy.yaml;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Outputs;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.HostPattern;
import io.seawall.policy.match.Match;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.BudgetSettings;
import io.seawall.policy.settings.BulkheadSettings;
import io.seawall.policy.settings.FallbackSettings;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.RateLimitSettings;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the model from settings that are merged and valid. */
final class Policies {
  private Policies() {}

  static Policy of(Setting policy, Mode ceiling) {
    Policy.Sections sections = new Policy.Sections();
    sections.timeout = timeout(policy.get("timeout"));
    sections.retry = retry(policy.get("retry"));
    sections.breaker = breaker(policy.get("breaker"));
    sections.rateLimit = rateLimit(policy.get("rate-limit"));
    sections.bulkhead = bulkhead(policy.get("bulkhead"));
    sections.fallback = fallback(policy.get("fallback"));
    sections.fault = fault(policy.get("fault"));
    sections.deadlineHeader = policy.textOrNull("deadline-header");
    return policy(policy, ceiling, match(policy.get("match")), sections);
  }

  static InboundPolicy inbound(Setting inbound, Mode ceiling) {
    Policy.Sections sections = new Policy.Sections();
    sections.rateLimit = rateLimit(inbound.get("rate-limit"));
    if (inbound.has("max-concurrent")) {
      sections.bulkhead = new BulkheadSettings(limit(inbound, BulkheadSettings.AUTO_BY_LATENCY), 0);
    }
    Setting match = inbound.get("match");
    List<String> any = Collections.emptyList();
    List<Protocol> http = Collections.singletonList(Protocol.HTTP);
    Match requests = new Match(any, any, http, match.list("path"), match.list("method"), any);
    List<String> tidyPaths = new ArrayList<>();
    for (String path : match.list("path")) {
      boolean trailing = path.length() > 1 && path.endsWith("/");
      tidyPaths.add(trailing ? path.substring(0, path.length() - 1) : path);
    }
    Set<Integer> ports = new HashSet<>();
    for (String port : match.list("port")) {
      ports.add(Integer.valueOf(port));
    }
    return new InboundPolicy(
        policy(inbound, ceiling, requests, sections),
        new Match(any, any, http, tidyPaths, match.list("method"), any),
        ports,
        inbound.nanos("retry-after"),
        inbound.nanos("deadline"),
        inbound.textOrNull("deadline-header"));
  }

  private static Policy policy(
      Setting policy, Mode ceiling, Match match, Policy.Sections sections) {
    Mode mode = mode(policy).cappedBy(ceiling);
    return new Policy(
        policy.text("name"), mode, match, sections, CanonicalText.policy(policy, mode));
  }

  static Outputs outputs(Setting file) {
    boolean jmx = file.isOn("jmx");
    StringBuilder text = new StringBuilder();
    for (String key : Arrays.asList("report", "metrics")) {
      text.append(file.has(key) ? key + ": " + CanonicalText.flow(file.get(key)) + "\n" : "");
    }
    HostPattern metrics = file.has("metrics") ? HostPattern.parse(file.text("metrics")) : null;
    return new Outputs(
        file.textOrNull("report"),
        metrics == null ? null : metrics.written,
        jmx,
        text + (jmx ? "jmx: true\n" : ""));
  }

  static Mode mode(Setting parent) {
    return Mode.valueOf(parent.text("mode").toUpperCase(Locale.ROOT));
  }

  private static Match match(Setting match) {
    return new Match(
        match.list("host"),
        match.list("class"),
        Protocol.named(match.list("protocol")),
        match.list("path"),
        match.list("method"),
        match.list("database"));
  }

  private static TimeoutSettings timeout(Setting timeout) {
    return timeout.on
        ? new TimeoutSettings(
            timeout.nanos("attempt"), timeout.nanos("total"), timeout.nanos("idle"))
        : TimeoutSettings.OFF;
  }

  private static @Nullable RetrySettings retry(Setting retry) {
    if (!retry.on) {
      return null;
    }
    Setting budget = retry.get("budget");
    return new RetrySettings(
        retry,
        budget.on ? new BudgetSettings(budget.count("burst"), budget.fraction("refill")) : null);
  }

  private static @Nullable BreakerSettings breaker(Setting breaker) {
    return breaker.on ? new BreakerSettings(breaker) : null;
  }

  private static @Nullable BulkheadSettings bulkhead(Setting bulkhead) {
    return bulkhead.on
        ? new BulkheadSettings(limit(bulkhead, BulkheadSettings.AUTO), bulkhead.nanos("max-wait"))
        : null;
  }

  private static int limit(Setting parent, int auto) {
    return parent.text("max-concurrent").equals("auto") ? auto : parent.count("max-concurrent");
  }

  private static @Nullable RateLimitSettings rateLimit(Setting limit) {
    if (!limit.on) {
      return null;
    }
    double perSecond = Quantities.perHour(limit.text("rate")) / 3600;
    return new RateLimitSettings(
        limit.text("rate"),
        perSecond,
        limit.has("burst") ? limit.count("burst") : (int) Math.max(1, perSecond),
        limit.has("max-wait") ? limit.nanos("max-wait") : 0);
  }

  private static @Nullable FallbackSettings fallback(Setting fallback) {
    if (!fallback.on) {
      return null;
    }
    Map<String, String> headers = new LinkedHashMap<>();
    for (String pair : fallback.list("headers")) {
      headers.put(pair.substring(0, pair.indexOf(':')), pair.substring(pair.indexOf(':') + 2));
    }
    return new FallbackSettings(
        fallback.count("status"),
        headers,
        fallback.has("body") ? fallback.text("body") : "",
        new HashSet<>(fallback.list("methods")));
  }

  private static @Nullable FaultSettings fault(Setting fault) {
    if (!fault.on) {
      return null;
    }
    int error = FaultSettings.NO_ERROR;
    if (fault.has("error")) {
      error = fault.text("error").equals("io") ? FaultSettings.IO_ERROR : fault.count("error");
    }
    return new FaultSettings(
        fault.fraction("probability"), fault.has("delay") ? fault.nanos("delay") : 0, error);
  }
}
