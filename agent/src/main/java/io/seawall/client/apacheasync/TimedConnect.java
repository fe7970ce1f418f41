package io.seawall.client.apacheasync;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.client.socket.Dial;
import io.seawall.client.socket.Dialer;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connect under {@code timeout.connect}. The clients look at their own only once a second. */
public final class TimedConnect extends Alarm implements Dial.Line {
  private final Guard guard;
  private final Consumer<IOException> fail;
  private final Dial dial;

  private TimedConnect(
      Guard guard, Dialer dialer, InetSocketAddress to, Consumer<IOException> fail) {
    super(guard.watchdog);
    this.guard = guard;
    this.fail = fail;
    dial = dialer.dial(to, NONE, this);
  }

  /** Null if there is no such timeout. {@code fail} ends the connect, and runs on a helper. */
  public static @Nullable TimedConnect start(
      AsyncAttempt attempt, SocketAddress to, Consumer<IOException> fail) {
    Dialer dialer = attempt.dialer;
    if (dialer == null || dialer.limitNanos() == NONE || !(to instanceof InetSocketAddress)) {
      return null;
    }
    TimedConnect connect =
        new TimedConnect(attempt.permit.guard, dialer, (InetSocketAddress) to, fail);
    connect.armAfter(dialer.limitNanos());
    return connect;
  }

  public void ended(boolean connected) {
    disarm();
    if (connected) {
      dial.connected();
    } else {
      dial.dropped();
    }
  }

  @Override
  public void run() {
    Problem timeout = dial.timedOut();
    if (timeout != null) {
      failWith(new SocketTimeoutException(timeout.message()));
    }
  }

  @Override
  public void cut(ConnectException reason) {
    failWith(reason);
  }

  /** No probes, since the client may have a resolver or a SOCKS proxy that they would go around. */
  @Override
  public boolean isDirect() {
    return false;
  }

  private void failWith(IOException reason) {
    guard.callbacks().execute(() -> fail.accept(reason));
  }
}
