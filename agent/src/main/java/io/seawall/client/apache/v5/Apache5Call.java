package io.seawall.client.apache.v5;

import io.seawall.client.apache.ApacheAttempt;
import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apache.ApacheUpload;
import io.seawall.client.apache.Download;
import io.seawall.client.http.Canned;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.guard.Guard;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.classic.ExecChain.Scope;
import org.apache.hc.client5.http.classic.ExecRuntime;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.Configurable;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.MinimalHttpClient;
import org.apache.hc.client5.http.impl.classic.RequestFailedException;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;

/** One call through HttpClient 5. Each attempt has an abort switch in place of the request's. */
final class Apache5Call extends ApacheCall<ClassicHttpResponse> {
  private static final URI ROOT = URI.create("/");
  private static final boolean HAS_CACHE =
      hasCache(Apache5Call.class, "org.apache.hc.client5.http.impl.cache.CachingExec");

  private final ClassicHttpRequest request;
  private final @Nullable HttpEntity entity;
  private final Header[] headers;
  private final boolean recorded;
  private @Nullable ContextState context;
  private @Nullable HttpUriRequestBase abortSwitch;

  Apache5Call(Guard guard, Invocation invocation) {
    super(guard, invocation);
    request = (ClassicHttpRequest) arguments[1];
    HttpEntity body = request.getEntity();
    ApacheUpload upload = body == null ? null : record(body.isRepeatable());
    entity = body == null || upload == null ? body : new RecordedEntity(body, upload);
    recorded = upload != null;
    headers = request.getHeaders();
  }

  ClassicHttpResponse callUnlessAborted() throws Throwable {
    if (request instanceof CancellableDependency) {
      ((CancellableDependency) request).setDependency(this::abortedByApplication);
    }
    return execute();
  }

  @Override
  protected Runnable prepare(boolean first) {
    if (context != null) {
      context.restore();
    }
    if (!first && !Arrays.equals(headers, request.getHeaders())) {
      request.setHeaders(headers);
    }
    HttpUriRequestBase created = new HttpUriRequestBase(request.getMethod(), ROOT);
    abortSwitch = created;
    // This client has no chain to hook. It has no interceptors either, so a copy goes unnoticed.
    if (client instanceof MinimalHttpClient) {
      arguments[1] = copyInto(created);
    }
    return created::abort;
  }

  /** Stands in for the start of the client's chain, which gets a copy of the request. */
  @Nullable Object enterChain(Invocation invocation) throws Throwable {
    ClassicHttpRequest copy = (ClassicHttpRequest) invocation.arguments()[0];
    Scope scope = (Scope) invocation.arguments()[1];
    if (recorded) {
      copy.setEntity(entity);
    }
    // Without a context of the application's, each attempt gets a new one.
    if (context == null && arguments[2] != null && guard.mayRetry()) {
      context = new ContextState(scope.clientContext);
    }
    ExecRuntime abortable = scope.execRuntime.fork(abortSwitch);
    Scope forked =
        new Scope(
            scope.exchangeId, scope.route, scope.originalRequest, abortable, scope.clientContext);
    try {
      return invocation.proceed(invocation.receiver(), copy, forked);
    } catch (Throwable failure) {
      // The client does this for its own runtime, but the connection is the fork's.
      abortable.discardEndpoint();
      throw failure;
    }
  }

  private ClassicHttpRequest copyInto(HttpUriRequestBase copy) {
    copy.setScheme(request.getScheme());
    copy.setAuthority(request.getAuthority());
    copy.setPath(request.getPath());
    copy.setVersion(request.getVersion());
    copy.setHeaders(request.getHeaders());
    copy.setEntity(entity);
    if (request instanceof Configurable) {
      copy.setConfig(((Configurable) request).getConfig());
    }
    return copy;
  }

  @Override
  protected String method() {
    return request.getMethod();
  }

  @Override
  protected String path() {
    return String.valueOf(request.getPath());
  }

  @Override
  protected @Nullable String header(String name) {
    return joined(Headers.valuesOf(request, name));
  }

  @Override
  protected boolean hasInterceptors() {
    return !(client instanceof MinimalHttpClient);
  }

  @Override
  protected boolean mayUseCache() {
    return HAS_CACHE && (method().equals("GET") || method().equals("HEAD"));
  }

  @Override
  protected Destination targetOfRouteIn(Object[] leaseArguments) {
    HttpHost host = ((HttpRoute) leaseArguments[1]).getTargetHost();
    return Destination.http(host.getSchemeName(), host.getHostName(), host.getPort());
  }

  @Override
  protected int status(ClassicHttpResponse response) {
    return response.getCode();
  }

  @Override
  protected List<String> headers(ClassicHttpResponse response, String name) {
    return Headers.valuesOf(response, name);
  }

  @Override
  protected void addDeadline(Object sent, DeadlineHeader deadline, Destination host) {
    HttpRequest outgoing = (HttpRequest) sent;
    List<String> values = deadline.valuesFor(host, Headers.valuesOf(outgoing, deadline.name));
    outgoing.removeHeaders(deadline.name);
    values.forEach(value -> outgoing.addHeader(deadline.name, value));
  }

  @Override
  protected @Nullable String methodSent(Object sent) {
    return sent instanceof HttpRequest ? ((HttpRequest) sent).getMethod() : null;
  }

  @Override
  protected String pathSent(Object sent) {
    return String.valueOf(((HttpRequest) sent).getPath());
  }

  @Override
  protected CompletableFuture<ClassicHttpResponse> respond(Canned canned) {
    ClassicHttpResponse response =
        new BasicClassicHttpResponse(canned.status, Canned.REASON_PHRASE);
    response.setVersion(HttpVersion.HTTP_1_1);
    canned.headers.forEach(response::addHeader);
    if (canned.hasBody) {
      response.setEntity(new CannedEntity(canned));
    }
    try {
      // The type that callers get is final, and its factory is public only in later versions.
      Method adapt =
          JdkInternals.method(CloseableHttpResponse.class, "adapt", ClassicHttpResponse.class);
      return CompletableFuture.completedFuture((ClassicHttpResponse) adapt.invoke(null, response));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected @Nullable Download watchBody(
      ClassicHttpResponse response, ApacheAttempt<ClassicHttpResponse> owner) {
    HttpEntity body = response.getEntity();
    if (body == null || !body.isStreaming()) {
      return null;
    }
    Download download = new Download(owner, body::getContent, body.getContentLength());
    response.setEntity(new TimedEntity(body, download));
    return download;
  }

  @Override
  protected Throwable cancellation() {
    return new RequestFailedException("Request aborted");
  }

  /** ByteArrayEntity would parse the content type, and throw on a charset that it does not know. */
  private static final class CannedEntity extends HttpEntityWrapper {
    private final Canned canned;

    CannedEntity(Canned canned) {
      super(new ByteArrayEntity(canned.body, null));
      this.canned = canned;
    }

    @Override
    public @Nullable String getContentType() {
      return canned.contentType();
    }
  }

  private static final class RecordedEntity extends HttpEntityWrapper {
    private final ApacheUpload upload;

    /** Saved, since the original may report another length once its stream has been read. */
    private final long length;

    RecordedEntity(HttpEntity original, ApacheUpload upload) {
      super(original);
      this.upload = upload;
      length = original.getContentLength();
    }

    @Override
    public long getContentLength() {
      return length;
    }

    @Override
    public InputStream getContent() throws IOException {
      return upload.open(super::getContent);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      upload.write(super::writeTo, out);
    }
  }
}
