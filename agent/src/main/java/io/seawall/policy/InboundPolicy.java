package io.seawall.policy;

import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What applies to the incoming requests that match. */
public final class InboundPolicy {
  /** Its name, mode, paths and methods, with the limits as a bulkhead and a rate limit. */
  public final Policy limits;

  public final long retryAfterNanos;

  /** {@link TimeoutSettings#NONE} for none. */
  public final long deadlineNanos;

  public final @Nullable String deadlineHeader;
  private final Set<Integer> ports;

  /** No ports means any. */
  public InboundPolicy(
      Policy limits,
      Set<Integer> ports,
      long retryAfterNanos,
      long deadlineNanos,
      @Nullable String deadlineHeader) {
    this.limits = limits;
    this.ports = Collections.unmodifiableSet(ports);
    this.retryAfterNanos = retryAfterNanos;
    this.deadlineNanos = deadlineNanos;
    this.deadlineHeader = deadlineHeader;
  }

  public boolean covers(String method, String path, int port) {
    return (ports.isEmpty() || ports.contains(port)) && limits.match.coversRequest(method, path);
  }
}
