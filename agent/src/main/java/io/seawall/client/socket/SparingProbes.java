package io.seawall.client.socket;

import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Probes for databases. MySQL and MariaDB ban a client after {@code max_connect_errors} of them
 * with no login between, so the answer to one stands until it is {@linkplain #forget forgotten}.
 */
final class SparingProbes implements Probes {
  private final Probes real;
  private final Map<InetSocketAddress, CompletableFuture<?>> latest = new LinkedHashMap<>();

  SparingProbes(Probes real) {
    this.real = real;
  }

  @Override
  public synchronized @Nullable CompletableFuture<?> ask(InetSocketAddress address) {
    CompletableFuture<?> probe = latest.get(address);
    if (probe == null || probe.isCompletedExceptionally()) {
      probe = real.ask(address);
      if (probe == null) {
        return null;
      }
      latest.put(address, probe);
      if (latest.size() > FailedAddresses.MOST) {
        latest.remove(latest.keySet().iterator().next());
      }
    }
    // A copy, since the server counts a probe also if nobody waits for it any more.
    return probe.thenApply(Function.identity());
  }

  @Override
  public synchronized void forget(InetSocketAddress address) {
    latest.remove(address);
    latest.remove(InetSocketAddress.createUnresolved(address.getHostString(), address.getPort()));
  }
}
