package io.seawall.client.tcp;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A thread that tries the addresses of a name in turn, which is one attempt to the breaker. If each
 * counted, a dead first address would fail every probe, and the sound one would never be reached.
 */
final class AddressWalk {
  static final ThreadContext.Key<AddressWalk> OF_THREAD =
      new ThreadContext.Key<AddressWalk>() {
        @Override
        protected AddressWalk create(ThreadContext context) {
          return new AddressWalk();
        }
      };

  private final Set<InetAddress> tried = new HashSet<>();
  private @Nullable Failure last;

  /** The permit of the connect that has just failed, if this one goes on from that. */
  @Nullable Permit continueAt(InetSocketAddress to, Guard guard) {
    Failure before = last;
    last = null;
    if (before != null && before.disarm()) {
      if (before.permit.guard == guard && !tried.contains(to.getAddress())) {
        return before.permit;
      }
      before.run();
    }
    tried.clear();
    return null;
  }

  /** Ends the permit as a failure, unless the thread goes on to another address. */
  void failedAt(InetSocketAddress to, Permit permit, long waitedNanos) {
    InetAddress address = to.getAddress();
    if (address == null || address.getHostAddress().equals(to.getHostString())) {
      permit.end(Outcome.FAILURE, waitedNanos);
      return;
    }
    tried.add(address);
    last = new Failure(permit, waitedNanos);
    last.armAfter(Opening.GRACE_NANOS);
  }

  private static final class Failure extends Alarm {
    final Permit permit;
    private final long waitedNanos;

    Failure(Permit permit, long waitedNanos) {
      super(permit.guard.watchdog);
      this.permit = permit;
      this.waitedNanos = waitedNanos;
    }

    @Override
    public void run() {
      permit.end(Outcome.FAILURE, waitedNanos);
    }
  }
}
