package io.seawall.client.socket;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** A blocking {@code Socket.connect} as a {@link Dial}. */
final class SocketConnect implements Dial.Line {
  private final Socket socket;

  private SocketConnect(Socket socket) {
    this.socket = socket;
  }

  static void run(Invocation invocation, Dialer dialer) throws Throwable {
    Object address = invocation.arguments()[0];
    int ownMillis = (Integer) invocation.arguments()[1];
    if (!(address instanceof InetSocketAddress) || ownMillis < 0) {
      invocation.proceed();
      return;
    }
    InetSocketAddress to = (InetSocketAddress) address;
    Socket socket = (Socket) invocation.receiver();
    long ownNanos = ownMillis == 0 ? NONE : MILLISECONDS.toNanos(ownMillis);
    boolean limited = dialer.limitNanos() < ownNanos;
    int millis = limited ? asTimeout(dialer.limitNanos()) : ownMillis;
    Dial dial = dialer.dial(to, ownNanos, new SocketConnect(socket));
    IOException failure = null;
    try {
      invocation.proceed(socket, to, millis);
      dial.connected();
    } catch (SocketTimeoutException timedOut) {
      Problem ours = limited ? dial.timedOut() : null;
      dial.failed(true);
      failure = ours == null ? timedOut : exceptionFor(ours, dialer);
    } catch (IOException refused) {
      dial.failed(false);
      failure = refused;
    } finally {
      dial.dropped();
    }
    ConnectException left = dial.left();
    if (left != null) {
      // Also if it has just connected. The trace is to be the caller's, not the probe's.
      failure = new ConnectException(left.getMessage());
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void cut(ConnectException reason) {
    Transports.cut(socket);
  }

  @Override
  public boolean isDirect() {
    return !Transports.isProxied(socket);
  }

  /**
   * A driver gets the type that the kernel's own timeout has, since pgjdbc answers a {@code
   * SocketTimeoutException} by logging in without TLS.
   */
  private static IOException exceptionFor(Problem timeout, Dialer dialer) {
    return dialer.owner.logsIn()
        ? new ConnectException(timeout.message())
        : new SocketTimeoutException(timeout.message());
  }

  private static int asTimeout(long nanos) {
    return (int) Math.max(1, Math.min(Integer.MAX_VALUE, NANOSECONDS.toMillis(nanos)));
  }
}
