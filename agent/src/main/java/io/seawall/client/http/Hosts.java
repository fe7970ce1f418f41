package io.seawall.client.http;

import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a failure at the host that an attempt has reached counts against its destination.
 * After a redirect or a failover it does not. If an interceptor rewrites the host it does, as long
 * as the new host is always the same. With a host for each tenant, one tenant's outage would open
 * the breaker for all.
 */
final class Hosts {
  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;
  private static final WeakIdentityMap<Guard, FirstHosts> BY_GUARD = new WeakIdentityMap<>();

  private final Guard guard;

  /** Null where no interceptor can change the host, or no breaker would care. */
  private final @Nullable FirstHosts history;

  private volatile @Nullable Destination first;

  Hosts(Guard guard, boolean mayBeRewritten) {
    this.guard = guard;
    boolean matters = mayBeRewritten && guard.policy.breaker != null;
    history = matters ? BY_GUARD.getOrCreate(guard, FirstHosts::new) : null;
  }

  /** The attempt is about to go to this host. Returns whether that stands for the destination. */
  boolean visit(Destination host) {
    Destination start = first;
    if (start == null) {
      start = first = host;
      if (history != null) {
        history.add(host, guard);
      }
    }
    return isSameSite(guard.destination, host)
        || (isSameSite(start, host) && (history == null || !history.differ));
  }

  /** What an attempt says of the destination if it has gone elsewhere from the start. */
  Outcome outcomeOfABypass() {
    // A destination that is only a placeholder cannot be down, and its breaker must close.
    return history != null && !history.includeDestination ? Outcome.SUCCESS : Outcome.IGNORED;
  }

  private static boolean isSameSite(Destination from, Destination to) {
    Address before = from.addresses.get(0);
    Address after = to.addresses.get(0);
    boolean toTls = before.port == HTTP_PORT && after.port == HTTPS_PORT;
    return before.host.equals(after.host) && (before.port == after.port || toTls);
  }

  /** Where all the attempts under one guard have gone first. */
  private static final class FirstHosts {
    private volatile @Nullable Destination earliest;
    volatile boolean differ;
    volatile boolean includeDestination;

    void add(Destination host, Guard guard) {
      if (!includeDestination && isSameSite(guard.destination, host)) {
        includeDestination = true;
      }
      Destination known = earliest;
      if (known == null) {
        earliest = host;
      } else if (!differ && !isSameSite(known, host) && !isSameSite(host, known)) {
        differ = true;
        Log.unprotected(
            "an interceptor sends calls for "
                + guard.destination
                + " to other hosts, which get no breaker");
      }
    }
  }
}
