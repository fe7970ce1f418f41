package io.seawall.policy;

import io.seawall.policy.match.Match;
import io.seawall.policy.settings.BreakerSettings;
import io.seawall.policy.settings.BulkheadSettings;
import io.seawall.policy.settings.FallbackSettings;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.RateLimitSettings;
import io.seawall.policy.settings.RetrySettings;
import io.seawall.policy.settings.TimeoutSettings;
import org.jspecify.annotations.Nullable;

/** What applies to the calls that match. A section that is off is null. */
public final class Policy {
  /** Stands in for a policy where calls that match none are measured. */
  public static final Policy UNMATCHED =
      new Policy("(none)", Mode.OBSERVE, Match.ANY, new Sections(), "");

  /** The sections of a policy that is being built. All start off. */
  public static final class Sections {
    public TimeoutSettings timeout = TimeoutSettings.OFF;
    public @Nullable RetrySettings retry;
    public @Nullable BreakerSettings breaker;
    public @Nullable RateLimitSettings rateLimit;
    public @Nullable BulkheadSettings bulkhead;
    public @Nullable FallbackSettings fallback;
    public @Nullable FaultSettings fault;
    public @Nullable String deadlineHeader;
  }

  public final String name;

  /** Already capped by the top-level mode. */
  public final Mode mode;

  public final Match match;
  public final TimeoutSettings timeout;
  public final @Nullable RetrySettings retry;
  public final @Nullable BreakerSettings breaker;
  public final @Nullable RateLimitSettings rateLimit;
  public final @Nullable BulkheadSettings bulkhead;
  public final @Nullable FallbackSettings fallback;

  /** Null too unless the mode is enforce. */
  public final @Nullable FaultSettings fault;

  public final @Nullable String deadlineHeader;

  /** The policy as YAML with every key filled in; equal texts mean equal effect. */
  public final String canonicalText;

  public Policy(String name, Mode mode, Match match, Sections sections, String canonicalText) {
    this.name = name;
    this.mode = mode;
    this.match = match;
    this.canonicalText = canonicalText;
    timeout = sections.timeout;
    retry = sections.retry;
    breaker = sections.breaker;
    rateLimit = sections.rateLimit;
    bulkhead = sections.bulkhead;
    fallback = sections.fallback;
    fault = mode == Mode.ENFORCE ? sections.fault : null;
    deadlineHeader = sections.deadlineHeader;
  }

  /**
   * What an adapter sees of a policy that is only observed. It keeps the retry section, since only
   * the adapter can tell which calls would have been safe to repeat.
   */
  public Policy withoutEffect() {
    Sections sections = new Sections();
    sections.retry = retry;
    return this == UNMATCHED ? this : new Policy(name, mode, match, sections, canonicalText);
  }
}
