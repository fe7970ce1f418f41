package io.seawall.client.url;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.Canned;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.url.UrlHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.URL;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One connection's call, which the application makes in up to three steps: {@code connect}, {@code
 * getOutputStream} and {@code getInputStream}. A retry repeats the steps so far.
 */
final class UrlCall extends HttpCall<Answer> {
  final HttpURLConnection connection;
  final Internals internals;
  final ResponseBody body = new ResponseBody(this);
  final RequestBody upload;

  /** Set during a step, since the JDK calls its own hooked methods from within one. */
  private final AtomicBoolean inStep = new AtomicBoolean();

  private final URL url;
  private final @Nullable String credentials;
  private final @Nullable String proxyCredentials;

  /** As they were at the first connect. Null before it, and if there can be no second attempt. */
  private Internals.@Nullable Headers headers;

  private String method = "GET";
  private @Nullable CannedCall canned;
  private Operation operation = Operation.CONNECT;
  private Internals.Request request;
  private volatile @Nullable UrlAttempt latest;
  private volatile State state = State.OPEN;
  private @Nullable IOException failure;

  private enum State {
    OPEN,

    /** The JDK's object now gives the outcome by itself. */
    OVER,

    /**
     * The connect failed or was undone. The application may connect again, as without the agent.
     */
    UNCONNECTED
  }

  UrlCall(Guard guard, Invocation invocation, Internals internals) {
    super(guard, invocation);
    this.internals = internals;
    connection = (HttpURLConnection) invocation.receiver();
    url = connection.getURL();
    upload = new RequestBody(this, guard.mayRetry());
    credentials = internals.requestHeader(connection, "Authorization");
    proxyCredentials = internals.requestHeader(connection, "Proxy-Authorization");
    request = internals.new Request(connection);
    internals.attach(connection, body);
  }

  /** The method that will go out: getOutputStream turns a GET into a POST. */
  static String methodOf(HttpURLConnection connection, Operation step) {
    String method = connection.getRequestMethod();
    return step != Operation.INPUT && connection.getDoOutput() && method.equals("GET")
        ? "POST"
        : method;
  }

  boolean isOver() {
    return state != State.OPEN;
  }

  boolean mayStartAfresh() {
    return state == State.UNCONNECTED;
  }

  /** Stands in for one of the three steps. */
  @Nullable Object step(Invocation invocation) throws Throwable {
    if (canned != null) {
      return canned.step((Operation) invocation.operation()).get();
    }
    if (failure != null && invocation.operation() != Operation.INPUT) {
      throw failure;
    }
    if (state == State.OVER || !inStep.compareAndSet(false, true)) {
      return invocation.proceed();
    }
    Answer answer;
    try {
      operation = (Operation) invocation.operation();
      method = methodOf(connection, operation);
      request = internals.new Request(connection);
      answer = latest == null ? execute() : resume(invocation);
      state = answer.isFinal ? State.OVER : State.OPEN;
    } catch (IOException e) {
      fail(e);
      throw e;
    } catch (RuntimeException | Error e) {
      state = State.OVER;
      internals.attach(connection, null);
      throw e;
    } finally {
      inStep.set(false);
    }
    return answer.get();
  }

  /** Returns whether another thread is in a step, and is left to clean up. */
  boolean disconnect() {
    if (state != State.OPEN) {
      return false;
    }
    UrlAttempt running = latest;
    if (!inStep.compareAndSet(false, true)) {
      cancel();
      return guard.enforces();
    }
    if (upload.isBeingWritten()) {
      cancel();
    } else {
      // The JDK closes in order, so that an upload that is written whole still arrives.
      withdraw();
    }
    if (state == State.OPEN && running != null) {
      running.bodyEnded(cancellation());
      state = State.UNCONNECTED;
    }
    inStep.set(false);
    return false;
  }

  Operation operation() {
    return operation;
  }

  UrlAttempt currentAttempt() {
    return requireNonNull(latest);
  }

  /**
   * Saves the headers for later attempts, just before the JDK adds its own. Any sooner would miss
   * those that a tracing agent adds, once, at the start of the JDK's method.
   */
  void saveHeaders() {
    if (guard.mayRetry() && headers == null) {
      headers = internals.new Headers(connection);
    }
  }

  /** Makes the connection as it was before the last attempt. */
  void rewind() {
    internals.forgetOutcome(connection);
    request.restoreIn(connection);
  }

  private void fail(IOException thrown) {
    UrlAttempt last = latest;
    boolean isOurs = last == null || !last.threw(thrown);
    boolean closedByUs = last != null && last.sockets.areClosed();
    if (isOurs) {
      rewind();
    }
    if (operation == Operation.CONNECT) {
      state = State.UNCONNECTED;
      return;
    }
    state = State.OVER;
    // Otherwise a getResponseCode in the application's handler would send a request with no body.
    if (isOurs || (operation == Operation.OUTPUT && closedByUs)) {
      internals.remember(connection, thrown);
      failure = thrown;
    }
  }

  /** A redirect may since have made a GET of it, and streaming mode a POST. */
  @Override
  protected String method() {
    return method.equals("GET") ? connection.getRequestMethod() : method;
  }

  @Override
  protected CompletableFuture<Answer> respond(Canned response) {
    rewind();
    canned = new CannedCall(response, connection, internals);
    return CompletableFuture.completedFuture(canned.step(operation));
  }

  @Override
  protected String path() {
    return url.getPath();
  }

  @Override
  protected @Nullable String header(String name) {
    return joined(internals.requestHeaders(connection, name));
  }

  @Override
  protected boolean mayUseCache() {
    return internals.mayUseCache(connection);
  }

  /** Following a redirect or answering a challenge rewrites the request in place. */
  @Override
  @SuppressWarnings("ReferenceEquality") // URL.equals looks names up.
  protected boolean canSendAgain() {
    return connection.getURL() == url
        && isReusable("Authorization", credentials)
        && isReusable("Proxy-Authorization", proxyCredentials)
        && upload.canRepeat();
  }

  private boolean isReusable(String header, @Nullable String atFirst) {
    String now = internals.requestHeader(connection, header);
    return now == null ? atFirst == null : now.equals(atFirst) || now.startsWith("Basic ");
  }

  @Override
  protected HttpAttempt<Answer> newAttempt(Permit permit, boolean first) {
    if (!first) {
      rewind();
      if (headers != null) {
        headers.restoreIn(connection);
      }
    }
    UrlAttempt created = new UrlAttempt(this, permit);
    latest = created;
    return created;
  }

  @Override
  protected IOException cancellation() {
    return new SocketException("Socket closed");
  }
}
