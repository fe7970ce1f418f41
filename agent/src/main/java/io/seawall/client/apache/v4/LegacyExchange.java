package io.seawall.client.apache.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Guard;
import io.seawall.hook.Invocation;
import java.net.URI;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpEntityEnclosingRequestBase;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.client.methods.HttpUriRequest;
import org.jspecify.annotations.Nullable;

/** A call through {@code DefaultHttpClient} or its kin, where only a request can be aborted. */
@SuppressWarnings("deprecation")
final class LegacyExchange extends Exchange4 {
  private final Object client;
  private final Object[] arguments;
  private final HttpRequest request;

  LegacyExchange(Guard guard, Invocation invocation) {
    super(guard, invocation);
    client = invocation.receiver();
    arguments = invocation.arguments().clone();
    request = (HttpRequest) arguments[1];
  }

  /** Null for any other client, which is guarded further in, and for a call that cannot start. */
  static @Nullable HttpHost targetOf(Invocation invocation) {
    Object client = invocation.receiver();
    Object[] arguments = invocation.arguments();
    if (!(client instanceof org.apache.http.impl.client.AbstractHttpClient)
        || arguments[1] == null) {
      return null;
    }
    return (HttpHost)
        (arguments[0] != null
            ? arguments[0]
            : ((org.apache.http.impl.client.AbstractHttpClient) client)
                .getParams()
                .getParameter("http.default-host"));
  }

  @Override
  protected Runnable prepare() {
    HttpRequestBase copy =
        request instanceof HttpEntityEnclosingRequest ? new CopyWithBody() : new Copy();
    copy.setURI(
        request instanceof HttpUriRequest
            ? ((HttpUriRequest) request).getURI()
            : URI.create(request.getRequestLine().getUri()));
    copy.setProtocolVersion(request.getProtocolVersion());
    copy.setHeaders(headers);
    copy.setParams(request.getParams());
    arguments[1] = copy;
    return copy::abort;
  }

  @Override
  protected HttpResponse execute() throws Throwable {
    return (HttpResponse) requireNonNull(callClient(client, arguments));
  }

  private final class Copy extends HttpRequestBase {
    @Override
    public String getMethod() {
      return method();
    }
  }

  private final class CopyWithBody extends HttpEntityEnclosingRequestBase {
    CopyWithBody() {
      setEntity(LegacyExchange.this.entity);
    }

    @Override
    public String getMethod() {
      return method();
    }
  }
}
