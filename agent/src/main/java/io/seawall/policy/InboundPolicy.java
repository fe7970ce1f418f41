package io.seawall.policy;

import io.seawall.policy.match.Match;
import io.seawall.policy.settings.Section;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What applies to the incoming requests that match. */
public final class InboundPolicy {
  /** Its name, mode, paths and methods, with the limits as a bulkhead and a rate limit. */
  public final Policy limits;

  public final long retryAfterNanos;

  /** {@link TimeoutSettings#NONE} for none. */
  public final long deadlineNanos;

  public final @Nullable String deadlineHeader;

  /** In ascending order. None means any. */
  private final int[] ports;

  /** The match of {@link #limits}, without the trailing slashes of its paths. */
  private final Match tidy;

  public InboundPolicy(Section inbound, Policy limits) {
    this.limits = limits;
    tidy = limits.match.withoutTrailingSlashes();
    List<String> written = inbound.get("match").list("port");
    ports = new int[written.size()];
    for (int i = 0; i < ports.length; i++) {
      ports[i] = Integer.parseInt(written.get(i));
    }
    Arrays.sort(ports);
    retryAfterNanos = inbound.nanos("retry-after");
    deadlineNanos = inbound.nanos("deadline");
    deadlineHeader = limits.deadlineHeader;
  }

  public boolean hasDeadline() {
    return deadlineNanos != TimeoutSettings.NONE || deadlineHeader != null;
  }

  public boolean covers(String method, String path, int port) {
    return coversPort(port) && limits.match.coversRequest(method, path);
  }

  /** For a path that has lost its trailing slash, if it had one. */
  public boolean coversTidy(String method, String path, int port) {
    return coversPort(port) && tidy.coversRequest(method, path);
  }

  /** Whether a pattern that may match the path spells out the context, with no wildcard. */
  public boolean singlesOut(String path, String context) {
    for (String start : tidy.pathStarts()) {
      if (start.startsWith(context) && path.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  private boolean coversPort(int port) {
    return ports.length == 0 || Arrays.binarySearch(ports, port) >= 0;
  }
}
