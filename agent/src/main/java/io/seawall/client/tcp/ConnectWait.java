package io.seawall.client.tcp;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Count;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** A blocking connect, which is all that the breaker can reject. */
final class ConnectWait extends TimedWait {
  private final boolean judgesAnswers;
  private final InetSocketAddress to;
  private final AddressWalk walk;
  private final Permit permit;
  private final boolean isAdmitted;
  private final long start;

  ConnectWait(Connection connection, Closeable carrier, Limits limits, InetSocketAddress to) {
    super(connection, carrier, limits.guard, limits.connectNanos, limits.connectKind);
    judgesAnswers = limits.judgesAnswers;
    this.to = to;
    walk = ThreadContext.current().get(AddressWalk.OF_THREAD);
    Permit earlier = walk.continueAt(to, guard);
    isAdmitted = earlier != null;
    permit = earlier != null ? earlier : guard.begin(Role.DIAL, null, this);
    start = guard.watchdog.now();
    if (isAdmitted && guard.meter != null) {
      guard.meter.called(Role.DIAL, start);
    }
  }

  @Nullable Object connect(Action real) throws Throwable {
    Problem rejection = isAdmitted ? null : permit.acquire().join();
    if (rejection != null) {
      guard.count(Count.FAILED_CONNECTS);
      // As the JDK does when a connect fails.
      Carriers.closeQuietly(carrier);
      throw new ConnectException(rejection.message());
    }
    return time(real);
  }

  @Override
  Permit permit() {
    return permit;
  }

  @Override
  public WaitPhase phase() {
    return WaitPhase.CONNECT;
  }

  /** A connect that is cut ends at once, and the client may go on to another address. */
  @Override
  void blame(Permit timed) {
    if (!guard.enforces()) {
      super.blame(timed);
    }
  }

  @Override
  void ended(@Nullable Object result, @Nullable Throwable failure) {
    long waited = guard.watchdog.now() - start;
    Outcome outcome = failure == null ? Outcome.SUCCESS : judge(failure);
    if (guard.written.breaker == null || outcome == Outcome.IGNORED) {
      permit.end(outcome, waited);
    } else if (outcome == Outcome.FAILURE) {
      walk.failedAt(to, permit, waited);
    } else {
      permit.stopWaiting();
      Opening opening = new Opening(connection, permit, judgesAnswers);
      connection.opening = opening;
      opening.awaitUse();
    }
    Meter meter = guard.meter;
    if (outcome == Outcome.FAILURE) {
      guard.count(Count.FAILED_CONNECTS);
    }
    boolean countedAsATimeout = outcome == Outcome.FAILURE && hasRung();
    if (meter != null && outcome != Outcome.IGNORED && !countedAsATimeout) {
      meter.ended(Role.CONNECT, outcome, waited, false);
    }
  }

  /** Other failures are local, such as a close by another thread or a lack of ports. */
  private static Outcome judge(Throwable failure) {
    return failure instanceof ConnectException
            || failure instanceof NoRouteToHostException
            || failure instanceof SocketTimeoutException
            || failure instanceof UnknownHostException
        ? Outcome.FAILURE
        : Outcome.IGNORED;
  }
}
