package io.seawall.client.jdk;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.client.socket.Dial;
import io.seawall.client.socket.Dialer;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.http.HttpConnectTimeoutException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A connect of the JDK's client as a {@link Dial}. It is ended by failing its future, which settles
 * the race with a connect that succeeds, and is what a refusal does.
 */
final class JdkConnect extends Alarm implements Dial.Line {
  private final Object connection;
  private final CompletableFuture<?> connecting;
  private final Guard guard;
  private final ClientExchange exchange;
  private volatile @Nullable Dial dial;
  private volatile boolean wasCut;

  private JdkConnect(
      Object connection, CompletableFuture<?> connecting, Guard guard, ClientExchange exchange) {
    super(guard.watchdog);
    this.connection = connection;
    this.connecting = connecting;
    this.guard = guard;
    this.exchange = exchange;
  }

  /** Stands in for the connection's {@code connectAsync}. */
  static CompletableFuture<?> start(
      Invocation invocation,
      InetSocketAddress to,
      Dialer dialer,
      Guard guard,
      ClientExchange exchange)
      throws Throwable {
    Object connection = invocation.receiver();
    CompletableFuture<?> connecting = (CompletableFuture<?>) requireNonNull(invocation.proceed());
    if (to.isUnresolved() && connecting.isDone()) {
      // The name was not found.
      return connecting;
    }
    JdkConnect line = new JdkConnect(connection, connecting, guard, exchange);
    Dial dial = dialer.dial(to, NONE, line);
    line.dial = dial;
    if (dialer.limitNanos() != NONE) {
      line.armAfter(dialer.limitNanos());
    }
    return connecting.whenComplete((nothing, failure) -> line.ended(dial, failure));
  }

  /** The connect timeout. The client answers a {@code ConnectException} by connecting again. */
  @Override
  public void run() {
    Dial overdue = requireNonNull(dial);
    Problem timeout = overdue.timedOut();
    if (timeout != null) {
      fail(
          overdue.hasSuccessor()
              ? new ConnectException(timeout.message())
              : new HttpConnectTimeoutException(timeout.message()));
    }
  }

  @Override
  public void cut(ConnectException reason) {
    fail(reason);
  }

  @Override
  public boolean isDirect() {
    return true;
  }

  /** Not on this thread, since the client goes on with the request on the one that tells it. */
  private void fail(IOException reason) {
    wasCut = true;
    guard.callbacks().execute(() -> connecting.completeExceptionally(reason));
  }

  private void ended(Dial ended, @Nullable Throwable failure) {
    disarm();
    if (failure == null) {
      ended.connected();
      return;
    }
    ended.failed(false);
    if (wasCut) {
      close();
    }
  }

  private void close() {
    try {
      JdkInternals.method(JdkAdapter.internal("HttpConnection"), "close").invoke(connection);
      exchange.wakeSelector();
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a connect may go on after its timeout", fault);
    }
  }
}
