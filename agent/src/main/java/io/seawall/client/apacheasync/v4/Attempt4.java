package io.seawall.client.apacheasync.v4;

import io.seawall.client.Causes;
import io.seawall.client.apache.v4.Headers;
import io.seawall.client.apacheasync.AsyncAttempt;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import org.apache.http.HttpException;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.HttpStatus;
import org.apache.http.RequestLine;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.nio.IOControl;
import org.apache.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;

/** One exchange of the client's, with its redirects and logins. */
final class Attempt4 extends AsyncAttempt implements FutureCallback<Object> {
  private static final String CODECS = "org.apache.http.impl.nio.codecs.";

  private final Call4 call;
  private final boolean first;
  private volatile @Nullable Lease4 lease;
  private volatile boolean isTunnel;
  private @Nullable Control control;

  /**
   * The thread that is inside {@code execute}. A failure waits until it has left, since the hook
   * stands aside there, and a request that the callback made would escape its policy.
   */
  private volatile @Nullable Thread sender;

  private @Nullable Throwable failureInSend;

  Attempt4(Call4 call, Permit permit, boolean first) {
    super(call, permit);
    this.call = call;
    this.first = first;
  }

  @Override
  protected void send() {
    if (!call.isOnCallersStack() && call.missedAbort()) {
      call.application.cancel();
      return;
    }
    sender = Thread.currentThread();
    trail.interceptorsBegin();
    try {
      call.giveToClient(
          call.producerFor(this, first), new Consumer4(this, call), call.context, this);
    } catch (Throwable thrown) {
      if (thrown instanceof Error && call.isOnCallersStack()) {
        throw (Error) thrown;
      }
      failureInSend = thrown;
    } finally {
      trail.interceptorsEnd();
      sender = null;
    }
    if (failureInSend != null) {
      breaksWith(failureInSend);
    }
  }

  /** The interceptors are done. A later time is for a redirect, or the client's own resend. */
  void waitsFor(Lease4 next, HttpRoute route) {
    if (lease == null && call.added != null) {
      HttpRequestWrapper prepared =
          (HttpRequestWrapper) call.context.getAttribute(HttpCoreContext.HTTP_REQUEST);
      if (first) {
        call.added.note(route, prepared);
      } else if (call.added.areFor(route)) {
        call.added.restoreIn(prepared);
      }
    }
    lease = next;
  }

  void connectTimedOut(IOException reason) {
    if (markStoppedIfConnecting()) {
      stopNow(reason);
    }
  }

  @Override
  protected void stopExchange() {
    Lease4 latest = lease;
    if (latest != null) {
      latest.stop();
    }
  }

  @Override
  protected void passOnCancel() {
    stopNow(call.cancellation());
  }

  /** Stands in for the exchange's {@code generateRequest}, after which the request goes out. */
  @Nullable Object requests(Invocation invocation) throws Throwable {
    HttpRequest request = (HttpRequest) invocation.proceed();
    if (request == null) {
      return null;
    }
    RequestLine line = request.getRequestLine();
    isTunnel = isTunnel(line.getMethod());
    if (!startsRequest(line.getMethod(), line.getUri())) {
      throw new InterruptedIOException();
    }
    if (deadline != null && !isTunnel) {
      String name = deadline.name;
      List<String> present = Headers.valuesOf(request, name);
      List<String> wanted = deadlineValues(present);
      if (!wanted.equals(present)) {
        request.removeHeaders(name);
        wanted.forEach(value -> request.addHeader(name, value));
      }
    }
    return request;
  }

  /** Stands in for the exchange's {@code responseReceived}, which also sees redirects. */
  @Nullable Object getsResponse(Invocation invocation) throws Throwable {
    HttpResponse response = (HttpResponse) invocation.arguments()[0];
    int status = response.getStatusLine().getStatusCode();
    if (!isTunnel || status >= HttpStatus.SC_INTERNAL_SERVER_ERROR) {
      serverAnswered(status, Headers.valuesOf(response, HttpHeaders.RETRY_AFTER));
    }
    try {
      return invocation.proceed();
    } catch (HttpException | IOException | RuntimeException thrown) {
      failsLocally();
      throw thrown;
    }
  }

  /** An exception makes the client close the connection. {@link #leave} must follow either way. */
  void enterOrThrow() throws InterruptedIOException {
    if (!enter()) {
      throw new InterruptedIOException();
    }
  }

  /** The application's code reads and writes the socket itself, so only the trace tells. */
  void blame(Exception thrown) {
    for (Throwable cause : Causes.of(thrown)) {
      for (StackTraceElement frame : cause.getStackTrace()) {
        if (frame.getClassName().startsWith(CODECS)) {
          return;
        }
      }
    }
    failsLocally();
  }

  IOControl watch(IOControl connection) {
    if (control == null || !control.isFor(connection)) {
      control = new Control(this, connection);
    }
    return control.asSeenByTheApplication;
  }

  boolean awaitsSource() {
    return call.upload.isUnderWay();
  }

  void clientFailed(Exception cause) {
    if (isStopped()) {
      return;
    }
    if (Thread.currentThread().equals(sender)) {
      failureInSend = cause;
    } else {
      breaksWith(cause);
    }
  }

  @Override
  protected boolean getsASpan() {
    return true;
  }

  /** The client has given back the connection by now. */
  @Override
  public void completed(@Nullable Object nothing) {
    if (!isStopped()) {
      endsWith(call.application::complete);
    }
  }

  @Override
  public void failed(Exception toldToTheConsumer) {}

  /** The application's consumer wants no more of the response. */
  @Override
  public void cancelled() {
    if (!isStopped()) {
      endsWith(call.application::abandon);
    }
  }
}
