package io.seawall.client.tcp;

import io.seawall.client.socket.Transports;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/**
 * The close of TLS 1.2 over a socket that stays open, which waits for the server to close too.
 * LDAP's clients do that in a {@code finally} block, and so just after a timeout.
 */
final class FarewellWait extends TimedWait {
  private FarewellWait(Connection connection, Closeable carrier, Limits limits) {
    super(
        connection,
        carrier,
        limits.guard,
        Math.min(limits.answerNanos, limits.idleNanos),
        TimeoutKind.ofOneWait(limits.guard.written.timeout));
  }

  static @Nullable Object await(Connection connection, Closeable carrier, Action real)
      throws Throwable {
    Limits limits = connection.limits();
    return limits == null || !limits.judgesAnswers
        ? real.proceed()
        : new FarewellWait(connection, carrier, limits).time(real);
  }

  @Override
  public WaitPhase phase() {
    return WaitPhase.ANSWER;
  }

  /** The end of an upload may still be on its way, and the JDK's close hides our exception. */
  @Override
  void cut() {
    connection.isCut = true;
    Transports.closeInOrder(carrier);
  }
}
