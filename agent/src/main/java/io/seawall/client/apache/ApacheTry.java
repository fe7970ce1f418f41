package io.seawall.client.apache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.http.Try;
import io.seawall.client.socket.SocketScope;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Attempt;
import io.seawall.hook.Invocation;
import java.io.InterruptedIOException;
import java.lang.reflect.Method;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One sending by Apache's client, with the resends that the client makes by itself.
 *
 * @param <R> the client's response
 */
public final class ApacheTry<R> extends Try<R> {
  private static final ThreadLocal<@Nullable ApacheTry<?>> SENDING = new ThreadLocal<>();

  private final ApacheExchange<R> exchange;
  private final Runnable abortSwitch;
  private final CountDownLatch aborted = new CountDownLatch(1);
  private boolean sent;
  private @Nullable Object connection;
  private @Nullable Download download;
  private volatile @Nullable Download handedOver;

  ApacheTry(ApacheExchange<R> exchange, Attempt attempt, Runnable abortSwitch) {
    super(exchange, attempt);
    this.exchange = exchange;
    this.abortSwitch = abortSwitch;
  }

  /** The try for which this thread is inside the client. */
  public static @Nullable ApacheTry<?> onThisThread() {
    return SENDING.get();
  }

  /** Runs a call that has no policy, and is no part of a try whose interceptor may have made it. */
  public static @Nullable Object leaveAlone(Invocation invocation) throws Throwable {
    ApacheTry<?> outer = SENDING.get();
    SENDING.set(null);
    try {
      return invocation.proceed();
    } finally {
      SENDING.set(outer);
    }
  }

  /** A request is about to go out. After an abort none may, whatever the client's retry rules. */
  public void transmitting(Object request) throws InterruptedIOException {
    if (aborted.getCount() == 0) {
      throw new InterruptedIOException("Request aborted");
    }
    sent = true;
    if (attempt.guard.policy.deadlineHeader != null) {
      exchange.addDeadline(request, this);
    }
    progress();
  }

  /** Names the connection while it sends and awaits headers, when no pool can take it back. */
  public synchronized void using(@Nullable Object leased) {
    connection = leased;
  }

  /** The client's pause before a resend of its own, which would sleep through an abort. */
  public void pause(long millis) throws InterruptedIOException {
    try {
      if (!aborted.await(millis, MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new InterruptedIOException("Request aborted");
  }

  void released() {
    Download body = handedOver;
    if (body != null) {
      body.dropped();
    }
  }

  @Override
  protected void send() {
    R response;
    boolean wasInterrupted = Thread.currentThread().isInterrupted();
    ApacheTry<?> outer = SENDING.get();
    SENDING.set(this);
    try {
      response = exchange.execute();
    } catch (Throwable thrown) {
      // The older pools report an aborted wait as an interrupt, and the client then sets the flag.
      if (hasTimedOut() && !sent && !wasInterrupted && thrown instanceof InterruptedIOException) {
        Thread.interrupted();
      }
      failed(thrown);
      return;
    } finally {
      SENDING.set(outer);
    }
    download = exchange.watchBody(response, this);
    if (!hasTimedOut() && isHeldBack(response) && download != null) {
      download.freeConnection();
    }
    returned(response);
  }

  private boolean isHeldBack(R response) {
    List<String> types = exchange.headers(response, "Content-Type");
    return answered(
        exchange.status(response),
        types.isEmpty() ? null : types.get(0),
        exchange.headers(response, "Retry-After"));
  }

  @Override
  protected void abort(boolean timedOut) {
    aborted.countDown();
    if (!exchange.isObserved()) {
      closeUnderTls();
    }
    abortSwitch.run();
  }

  /** The client's abort closes the TLS socket, and that can wait for a blocked upload. */
  private synchronized void closeUnderTls() {
    if (connection == null) {
      return;
    }
    try {
      Method getter = connection.getClass().getMethod("getSocket");
      getter.setAccessible(true);
      Object socket = getter.invoke(connection);
      if (socket instanceof SSLSocket) {
        SocketScope scope = new SocketScope();
        scope.adopt(Transports.under((Socket) socket));
        scope.abort();
      }
    } catch (ReflectiveOperationException | RuntimeException closedOrCustom) {
      // The client's own abort follows.
    }
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return !sent;
  }

  /** Closing would first read a body that may never end. */
  @Override
  protected void discard(R unwanted) {
    abortSwitch.run();
  }

  @Override
  protected CompletableFuture<R> handOver(R wanted) {
    handedOver = download;
    if (download == null) {
      bodyEnded(null);
    }
    return CompletableFuture.completedFuture(wanted);
  }
}
