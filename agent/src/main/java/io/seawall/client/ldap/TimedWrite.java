package io.seawall.client.ldap;

import io.seawall.call.SocketScope;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.settings.TimeoutSettings;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Ends the write of a request that the server does not read. Half a request spoils a connection.
 */
final class TimedWrite extends Alarm {
  private final Guard guard;
  private final @Nullable Socket socket;

  TimedWrite(Guard guard, @Nullable Socket socket) {
    super(guard.watchdog);
    this.guard = guard;
    this.socket = socket;
  }

  @Nullable Object proceed(Invocation invocation) throws Throwable {
    TimeoutSettings timeout = guard.policy.timeout;
    long nanos = Math.min(timeout.oneAttemptNanos, timeout.idleNanos);
    if (nanos != TimeoutSettings.NONE) {
      armAfter(nanos);
    }
    try {
      return invocation.proceed();
    } catch (IOException failure) {
      if (!hasRung()) {
        throw failure;
      }
      guard.record(Outcome.FAILURE);
      TimeoutKind kind =
          nanos == timeout.attemptNanos
              ? TimeoutKind.ATTEMPT
              : nanos == timeout.idleNanos ? TimeoutKind.IDLE : TimeoutKind.TOTAL;
      throw new SocketTimeoutException(guard.timedOut(kind).message());
    } finally {
      disarm();
    }
  }

  @Override
  public void run() {
    if (socket != null) {
      SocketScope scope = new SocketScope();
      scope.adopt(Transports.under(socket));
      scope.abort();
    }
  }
}
