package io.seawall.client.redis.jedis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.BareWait;
import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import io.seawall.policy.settings.TimeoutSettings;
import org.jspecify.annotations.Nullable;

/**
 * Times each write of a pipeline by itself, since a long pipeline is no hang. Most only fill a
 * buffer, so they need no permit and share one alarm.
 */
final class PipelinedWrite extends Alarm {
  private final Guard guard;
  private final SocketScope sockets;

  PipelinedWrite(Guard guard, SocketScope sockets) {
    super(guard.watchdog);
    this.guard = guard;
    this.sockets = sockets;
  }

  @Nullable Object proceed(Action write, long graceNanos) throws Throwable {
    BareWait wait = ThreadContext.current().bareWait();
    try {
      wait.begin(guard, WaitPhase.ANSWER);
      return time(write, graceNanos);
    } finally {
      wait.end();
    }
  }

  private @Nullable Object time(Action write, long graceNanos) throws Throwable {
    TimeoutSettings timeout = guard.policy.timeout;
    long nanos = Math.min(timeout.oneAttemptNanos, timeout.idleNanos);
    if (nanos == NONE) {
      return write.proceed();
    }
    armAfter(Math.max(nanos, graceNanos));
    try {
      Object result = write.proceed();
      if (disarm()) {
        return result;
      }
    } catch (Throwable thrown) {
      if (disarm()) {
        throw thrown;
      }
    }
    run();
    guard.recordTimeout(Outcome.FAILURE);
    throw new Exchange.TimedOut(guard.timedOut(TimeoutKind.ofOneWait(timeout), WaitPhase.ANSWER));
  }

  @Override
  public void run() {
    sockets.abort();
  }
}
