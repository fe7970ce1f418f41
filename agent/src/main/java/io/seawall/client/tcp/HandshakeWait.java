package io.seawall.client.tcp;

import io.seawall.guard.Outcome;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** A TLS handshake, which has as long as a connect. */
final class HandshakeWait extends TimedWait {
  private final boolean judgesAnswers;

  HandshakeWait(Connection connection, Closeable carrier, Limits limits) {
    super(connection, carrier, limits.guard, limits.connectNanos, limits.connectKind);
    judgesAnswers = limits.judgesAnswers;
  }

  @Nullable Object shakeHands(Action real) throws Throwable {
    connection.isInHandshake = true;
    try {
      return time(real);
    } finally {
      connection.isInHandshake = false;
    }
  }

  @Override
  public WaitPhase phase() {
    return WaitPhase.CONNECT;
  }

  @Override
  void ended(@Nullable Object result, @Nullable Throwable failure) {
    Opening opening = connection.opening;
    if (failure instanceof SocketTimeoutException && !connection.isCut && !hasRung()) {
      connection.hasFailed.set(true);
      countFailure();
    } else if (failure != null || !judgesAnswers) {
      // An open breaker would hide the message about a bad certificate.
      connection.judgeOpening(failure == null ? Outcome.SUCCESS : Outcome.IGNORED, 0);
    } else if (opening != null) {
      // A balancer may shake hands for a server that hangs.
      opening.awaitUse();
    }
  }
}
