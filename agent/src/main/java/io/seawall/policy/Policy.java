package io.seawall.policy;

import static io.seawall.policy.settings.BulkheadSettings.AUTO;
import static io.seawall.policy.settings.BulkheadSettings.AUTO_BY_LATENCY;
import static io.seawall.policy.settings.TimeoutSettings.OFF;

import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.Match;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.BulkheadSettings;
import io.seawall.policy.settings.FallbackSettings;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.RateLimitSettings;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.Section;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What applies to the calls that match. A section that is off is null. */
public final class Policy {
  /** Stands in for a policy where calls that match none are measured. */
  public static final Policy UNMATCHED =
      new Policy("(none)", Mode.OBSERVE, Match.ANY, null, false, PolicyText.NONE);

  public final String name;

  /** Already capped by the top-level mode. */
  public final Mode mode;

  public final Match match;
  public final TimeoutSettings timeout;
  public final @Nullable RetrySettings retry;

  /** Whether {@code retry} is on only by {@code defaults}. */
  public final boolean inheritsRetry;

  /** On a socket, {@code idle} cuts background readers, so it must be asked for there. */
  private final boolean inheritsIdle;

  public final @Nullable BreakerSettings breaker;
  public final @Nullable RateLimitSettings rateLimit;
  public final @Nullable BulkheadSettings bulkhead;
  public final @Nullable FallbackSettings fallback;

  /** Null too unless the mode is enforce. */
  public final @Nullable FaultSettings fault;

  public final @Nullable String deadlineHeader;

  public final PolicyText canonicalText;

  /** Reads an item of {@code policies} or of {@code inbound}. */
  public Policy(
      Section policy,
      Mode mode,
      Match match,
      boolean inheritsRetry,
      boolean inheritsIdle,
      PolicyText canonicalText) {
    this.inheritsIdle = inheritsIdle;
    this.inheritsRetry = inheritsRetry;
    this.name = policy.text("name");
    this.mode = mode;
    this.match = match;
    this.canonicalText = canonicalText;
    timeout = policy.isOn("timeout") ? new TimeoutSettings(policy.get("timeout")) : OFF;
    boolean retries = policy.isOn("retry") && mayRetryAny(match.protocols, inheritsRetry);
    retry = retries ? new RetrySettings(policy.get("retry")) : null;
    breaker = policy.isOn("breaker") ? new BreakerSettings(policy.get("breaker")) : null;
    rateLimit = policy.isOn("rate-limit") ? new RateLimitSettings(policy.get("rate-limit")) : null;
    if (policy.has("max-concurrent")) {
      bulkhead = new BulkheadSettings(policy, AUTO_BY_LATENCY);
    } else {
      bulkhead =
          policy.isOn("bulkhead") ? new BulkheadSettings(policy.get("bulkhead"), AUTO) : null;
    }
    fallback = policy.isOn("fallback") ? new FallbackSettings(policy.get("fallback")) : null;
    boolean injects = mode == Mode.ENFORCE && policy.isOn("fault");
    fault = injects ? new FaultSettings(policy.get("fault")) : null;
    deadlineHeader = policy.textOrNull("deadline-header");
  }

  /** A policy with no section but, perhaps, {@code retry}. */
  private Policy(
      String name,
      Mode mode,
      Match match,
      @Nullable RetrySettings retry,
      boolean inheritsRetry,
      PolicyText text) {
    this.inheritsRetry = inheritsRetry;
    this.name = name;
    this.mode = mode;
    this.match = match;
    this.retry = retry;
    canonicalText = text;
    timeout = OFF;
    inheritsIdle = false;
    breaker = null;
    rateLimit = null;
    bulkhead = null;
    fallback = null;
    fault = null;
    deadlineHeader = null;
  }

  /** The same, less the sections that the protocol cannot have. */
  private Policy(Policy whole, Protocol protocol) {
    name = whole.name;
    mode = whole.mode;
    match = whole.match;
    inheritsIdle = whole.inheritsIdle;
    timeout =
        inheritsIdle && protocol.has(Protocol.TIMED_BY_WAITS)
            ? whole.timeout.withoutIdle()
            : whole.timeout;
    inheritsRetry = whole.inheritsRetry;
    retry = protocol.has("retry") ? whole.retry : null;
    breaker = whole.breaker;
    rateLimit = protocol.has("rate-limit") ? whole.rateLimit : null;
    bulkhead = protocol.has("bulkhead") ? whole.bulkhead : null;
    fallback = whole.fallback;
    fault = protocol.has("fault") ? whole.fault : null;
    deadlineHeader = whole.deadlineHeader;
    canonicalText = whole.canonicalText;
  }

  private static boolean mayRetryAny(List<Protocol> protocols, boolean inherited) {
    return !inherited || !Protocol.having(Protocol.OWN_RETRY_ONLY, protocols).equals(protocols);
  }

  /** What a guard for this protocol runs. An adapter skips the other sections that it lacks. */
  public Policy forProtocol(Protocol protocol) {
    return protocol.coveredByDefault || this == UNMATCHED ? this : new Policy(this, protocol);
  }

  /** Whether it asks for retries at all, for calls of some protocol or path. */
  public boolean asksForRetries() {
    return retry != null || inheritsRetry;
  }

  /** The retry section, if it applies to this call. */
  public @Nullable RetrySettings retryFor(Protocol protocol, String path) {
    if (protocol.has(Protocol.CALLS_LOOK_ALIKE)) {
      return !inheritsRetry && match.spellsOut(path) ? retry : null;
    }
    return protocol.has("retry") ? retry : null;
  }

  /** Whether the idle timeout or the breaker must know that a body is moving. */
  public boolean watchesProgress() {
    return timeout.idleNanos != TimeoutSettings.NONE
        || (breaker != null && timeout.oneAttemptNanos != TimeoutSettings.NONE);
  }

  /**
   * What an adapter sees of a policy that is only observed. It keeps the retry section, since only
   * the adapter can tell which calls would have been safe to repeat.
   */
  public Policy withoutEffect() {
    return this == UNMATCHED
        ? this
        : new Policy(name, mode, match, retry, inheritsRetry, canonicalText);
  }

  public boolean isEnforced() {
    return mode == Mode.ENFORCE;
  }
}
