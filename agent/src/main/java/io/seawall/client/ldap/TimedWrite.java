package io.seawall.client.ldap;

import io.seawall.call.BareWait;
import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import io.seawall.policy.settings.TimeoutSettings;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * Ends the write of a request that the server does not read. Half a request spoils a connection.
 */
final class TimedWrite extends Alarm {
  private final Guard guard;
  private final @Nullable Socket socket;
  private final Timeouts timeouts;

  TimedWrite(Guard guard, @Nullable Socket socket, Timeouts timeouts) {
    super(guard.watchdog);
    this.guard = guard;
    this.socket = socket;
    this.timeouts = timeouts;
  }

  @Nullable Object proceed(Action write) throws Throwable {
    TimeoutSettings timeout = guard.policy.timeout;
    long nanos = Math.min(timeout.oneAttemptNanos, timeout.idleNanos);
    if (nanos != TimeoutSettings.NONE) {
      armAfter(nanos);
    }
    BareWait wait = ThreadContext.current().bareWait();
    try {
      wait.begin(guard, WaitPhase.ANSWER);
      return write.proceed();
    } catch (IOException failure) {
      if (!hasRung()) {
        throw failure;
      }
      guard.recordTimeout(Outcome.FAILURE);
      throw timeouts.exceptionFor(guard.timedOut(TimeoutKind.ofOneWait(timeout), WaitPhase.ANSWER));
    } finally {
      wait.end();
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
