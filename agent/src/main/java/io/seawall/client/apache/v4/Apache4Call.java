package io.seawall.client.apache.v4;

import io.seawall.client.apache.ApacheAttempt;
import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apache.ApacheUpload;
import io.seawall.client.apache.Download;
import io.seawall.client.http.Canned;
import io.seawall.client.http.DeadlineHeader;
import io.seawall.guard.Guard;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.HttpEntityWrapper;
import org.apache.http.impl.execchain.RequestAbortedException;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** One call through HttpClient 4, whichever of its two engines makes it. */
abstract class Apache4Call extends ApacheCall<HttpResponse> {
  /** As the call began: the client's interceptors add to the headers, and may replace the body. */
  private final Header[] headers;

  final @Nullable HttpEntity entity;
  private final String method;
  private final HttpRequest request;
  private final @Nullable Object target;
  private final @Nullable ContextState context;

  Apache4Call(Guard guard, Invocation invocation) {
    super(guard, invocation);
    request = (HttpRequest) arguments[1];
    HttpContext given = (HttpContext) arguments[2];
    context = given == null || !guard.mayRetry() ? null : new ContextState(given);
    method = methodOf(request);
    target =
        request instanceof HttpUriRequest
            ? ((HttpUriRequest) request).getURI()
            : request.getRequestLine().getUri();
    headers = request.getAllHeaders();
    HttpEntity body = entityOf(request);
    ApacheUpload upload = body == null ? null : record(body.isRepeatable());
    entity = body == null || upload == null ? body : new RecordedEntity(body, upload);
  }

  /** Undoes what the client and its interceptors did in the last attempt. */
  final void rewind() {
    request.setHeaders(headers);
    if (context != null) {
      context.restore();
    }
  }

  static String methodOf(HttpRequest request) {
    return request instanceof HttpUriRequest
        ? ((HttpUriRequest) request).getMethod()
        : request.getRequestLine().getMethod();
  }

  static @Nullable HttpEntity entityOf(HttpRequest request) {
    return request instanceof HttpEntityEnclosingRequest
        ? ((HttpEntityEnclosingRequest) request).getEntity()
        : null;
  }

  final HttpResponse callUnlessAbortedBy(@Nullable Object abortable) throws Throwable {
    if (abortable instanceof HttpExecutionAware) {
      ((HttpExecutionAware) abortable).setCancellable(this::abortedByApplication);
    }
    return execute();
  }

  @Override
  protected final String method() {
    return method;
  }

  @Override
  protected final String path() {
    return String.valueOf(target);
  }

  @Override
  protected final @Nullable String header(String name) {
    List<String> values = new ArrayList<>(0);
    for (Header header : headers) {
      if (name.equalsIgnoreCase(header.getName())) {
        values.add(String.valueOf(header.getValue()));
      }
    }
    return joined(values);
  }

  @Override
  protected final Destination targetOfRouteIn(Object[] leaseArguments) {
    HttpHost host = ((HttpRoute) leaseArguments[0]).getTargetHost();
    return Destination.http(host.getSchemeName(), host.getHostName(), host.getPort());
  }

  @Override
  protected final int status(HttpResponse response) {
    return response.getStatusLine().getStatusCode();
  }

  @Override
  protected final List<String> headers(HttpResponse response, String name) {
    return Headers.valuesOf(response, name);
  }

  @Override
  protected final void addDeadline(Object sent, DeadlineHeader deadline, Destination host) {
    HttpRequest outgoing = (HttpRequest) sent;
    List<String> values = deadline.valuesFor(host, Headers.valuesOf(outgoing, deadline.name));
    outgoing.removeHeaders(deadline.name);
    values.forEach(value -> outgoing.addHeader(deadline.name, value));
  }

  @Override
  protected final @Nullable String methodSent(Object sent) {
    return sent instanceof HttpRequest ? methodOf((HttpRequest) sent) : null;
  }

  @Override
  protected final CompletableFuture<HttpResponse> respond(Canned response) {
    return CompletableFuture.completedFuture(new CannedResponse(response));
  }

  @Override
  protected final @Nullable Download watchBody(
      HttpResponse response, ApacheAttempt<HttpResponse> owner) {
    HttpEntity body = response.getEntity();
    if (body == null || !body.isStreaming()) {
      return null;
    }
    Download download = new Download(owner, body::getContent, body.getContentLength());
    response.setEntity(new TimedEntity(body, download));
    return download;
  }

  @Override
  protected final Throwable cancellation() {
    return new RequestAbortedException("Request aborted");
  }

  private static final class CannedResponse extends BasicHttpResponse
      implements CloseableHttpResponse {
    CannedResponse(Canned canned) {
      super(HttpVersion.HTTP_1_1, canned.status, Canned.REASON_PHRASE);
      canned.headers.forEach(this::addHeader);
      if (canned.hasBody) {
        ByteArrayEntity body = new ByteArrayEntity(canned.body);
        body.setContentType(canned.contentType());
        setEntity(body);
      }
    }

    @Override
    public void close() {}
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
