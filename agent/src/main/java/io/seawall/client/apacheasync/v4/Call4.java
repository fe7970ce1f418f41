package io.seawall.client.apacheasync.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apache.v4.ContextState;
import io.seawall.client.apache.v4.Headers;
import io.seawall.client.apacheasync.AsyncAttempt;
import io.seawall.client.apacheasync.AsyncCall;
import io.seawall.client.apacheasync.Origin;
import io.seawall.client.http.Canned;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.RequestLine;
import org.apache.http.client.methods.Configurable;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.entity.BasicHttpEntity;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.BasicHttpContext;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** One {@code execute}. Each attempt is another, with a producer and a consumer of ours. */
final class Call4 extends AsyncCall {
  final Application application;
  final HttpContext context;

  /** Null if there can be no retry. */
  final @Nullable Added4 added;

  private final CloseableHttpAsyncClient client;
  private final Generated generated;
  private final HttpRequest request;
  private final RequestLine line;
  private final boolean wasAborted;
  private final @Nullable ContextState contextState;

  /** The application may change its request once {@code execute} has returned. */
  private volatile @Nullable HttpRequestWrapper copy;

  @SuppressWarnings("unchecked")
  Call4(Guard guard, Invocation invocation, Origin origin, Generated generated) {
    super(guard, invocation, origin, guard.mayRetry() && generated.canStartOver());
    Object[] arguments = invocation.arguments();
    client = (CloseableHttpAsyncClient) invocation.receiver();
    this.generated = generated;
    request = generated.request();
    line = request.getRequestLine();
    wasAborted = isAborted();
    context = arguments[2] != null ? (HttpContext) arguments[2] : new BasicHttpContext();
    contextState = guard.mayRetry() ? new ContextState(context) : null;
    copy = guard.mayRetry() ? HttpRequestWrapper.wrap(request) : null;
    added = guard.mayRetry() ? new Added4() : null;
    application =
        new Application(
            this,
            generated.application,
            (HttpAsyncResponseConsumer<?>) arguments[1],
            (FutureCallback<Object>) arguments[3]);
  }

  @Override
  protected void leavesClient() {
    if (copy == null) {
      copy = HttpRequestWrapper.wrap(request);
    }
    if (request instanceof HttpExecutionAware && isUnchanged()) {
      ((HttpExecutionAware) request).setCancellable(application);
    }
  }

  /** Whether {@code abort} came at a moment when the request knew nothing to cancel. */
  boolean missedAbort() {
    return !wasAborted && isAborted() && isUnchanged();
  }

  private boolean isAborted() {
    return request instanceof HttpExecutionAware && ((HttpExecutionAware) request).isAborted();
  }

  Producer4 producerFor(Attempt4 attempt, boolean first) throws IOException {
    if (!first) {
      requireNonNull(contextState).restore();
    }
    if (isOnCallersStack() || isUnchanged()) {
      return new Producer4(attempt, generated, request, upload);
    }
    if (request instanceof Configurable && ((Configurable) request).getConfig() != null) {
      HttpClientContext.adapt(context).setRequestConfig(((Configurable) request).getConfig());
    }
    return new Producer4(attempt, generated, requireNonNull(copy), upload);
  }

  private boolean isUnchanged() {
    HttpRequest before = requireNonNull(copy);
    return line.getUri().equals(request.getRequestLine().getUri())
        && Arrays.equals(before.getAllHeaders(), request.getAllHeaders())
        && entityOf(before) == entityOf(request);
  }

  private static @Nullable HttpEntity entityOf(HttpRequest request) {
    return request instanceof HttpEntityEnclosingRequest
        ? ((HttpEntityEnclosingRequest) request).getEntity()
        : null;
  }

  @Override
  protected CompletableFuture<Runnable> respond(Canned canned) {
    HttpResponse response =
        new BasicHttpResponse(HttpVersion.HTTP_1_1, canned.status, Canned.REASON_PHRASE);
    canned.headers.forEach(response::addHeader);
    if (canned.hasBody) {
      BasicHttpEntity entity = new BasicHttpEntity();
      entity.setContentLength(canned.body.length);
      entity.setContentType(canned.contentType());
      response.setEntity(entity);
    }
    return CompletableFuture.completedFuture(() -> new Replay(this, canned.body).start(response));
  }

  @Override
  protected void fail(Exception failure) {
    application.fail(failure);
  }

  @Override
  public boolean isClosed() {
    return !client.isRunning();
  }

  @Override
  protected AsyncAttempt attemptUnder(Permit permit, boolean first) {
    return new Attempt4(this, permit, first);
  }

  @Override
  protected String method() {
    return line.getMethod();
  }

  @Override
  protected String path() {
    return ApacheCall.pathOf(line.getUri());
  }

  @Override
  protected @Nullable String header(String name) {
    HttpRequest kept = copy;
    return joined(Headers.valuesOf(kept != null ? kept : request, name));
  }

  @Override
  protected Throwable cancellation() {
    return new CancellationException("Request execution cancelled");
  }
}
