package io.seawall.client.tcp;

import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** A blocking connect, which is all that the breaker can reject. */
final class ConnectWait extends TimedWait {
  private final Permit permit;
  private final boolean judgesAnswers;

  ConnectWait(Connection connection, Closeable carrier, Limits limits) {
    super(connection, carrier, limits.guard, limits.connectNanos, limits.connectKind);
    judgesAnswers = limits.judgesAnswers;
    permit = guard.begin(Role.DIAL, null);
  }

  @Nullable Object connect(Action real) throws Throwable {
    Problem rejection = permit.acquire().join();
    if (rejection != null) {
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
  void ended(@Nullable Object result, @Nullable Throwable failure) {
    long waited = guard.watchdog.now() - permit.start();
    Outcome outcome = failure == null ? Outcome.SUCCESS : judge(failure);
    if (failure == null && guard.written.breaker != null) {
      permit.stopWaiting();
      Opening opening = new Opening(connection, permit, judgesAnswers);
      connection.opening = opening;
      opening.awaitUse();
    } else {
      permit.end(outcome, waited);
    }
    Meter meter = guard.meter;
    if (meter != null && outcome != Outcome.IGNORED) {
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
