package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.http.Header;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.HttpResponse;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.CredentialsProvider;
import org.apache.http.client.HttpClient;
import org.apache.http.client.HttpRequestRetryHandler;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpEntityEnclosingRequestBase;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.client.utils.URIUtils;
import org.apache.http.conn.EofSensorInputStream;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.FileEntity;
import org.apache.http.entity.HttpEntityWrapper;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.DefaultHttpRequestRetryHandler;
import org.apache.http.impl.client.DefaultServiceUnavailableRetryStrategy;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.client.cache.CachingHttpClients;
import org.apache.http.impl.conn.BasicHttpClientConnectionManager;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.apache.http.message.BasicHttpRequest;
import org.apache.http.protocol.HttpContext;
import org.apache.http.util.EntityUtils;

/** Calls through Apache HttpClient 4. Its own retries are on only if "ownRetries" is ordered. */
@SuppressWarnings("deprecation")
public class Apache4Driver implements Driver {
  private static final ThreadLocal<Job> JOB = new ThreadLocal<>();

  private final Map<String, CloseableHttpClient> clients = new ConcurrentHashMap<>();

  @Override
  public void call(Job job) throws Exception {
    CloseableHttpClient client =
        clients.computeIfAbsent(Classic.clientKey(job), key -> newClient(job));
    HttpRequestBase request = request(job);
    JOB.set(job);
    job.cancelWith(job.order.has("then") ? () -> Classic.close(client) : request::abort);
    job.begin();
    try {
      if (job.order.text("style").equals("handler")) {
        client.execute(request, response -> read(response, request, job));
        return;
      }
      CloseableHttpResponse response = execute(client, request, job);
      try {
        read(response, request, job);
      } finally {
        if (!job.order.text("neglect").matches("leak|release")) {
          response.close();
        }
      }
    } finally {
      job.seen.put("canceled", request.isAborted());
    }
  }

  private static CloseableHttpResponse execute(
      CloseableHttpClient client, HttpRequestBase request, Job job) throws Exception {
    switch (job.order.text("via")) {
      case "reflection":
        return (CloseableHttpResponse)
            Classic.reflect(
                HttpClient.class.getMethod("execute", HttpUriRequest.class), client, request);
      case "decorators":
        return new Decorator(new Decorator(client)).execute(request);
      case "basic":
        URI uri = request.getURI();
        return client.execute(
            URIUtils.extractHost(uri), new BasicHttpRequest("GET", uri.getPath()));
      case "context":
        HttpClientContext context = HttpClientContext.create();
        context.setCredentialsProvider(logins(job));
        return client.execute(request, context);
      default:
        return client.execute(request);
    }
  }

  private static Void read(HttpResponse response, HttpRequestBase request, Job job)
      throws IOException {
    Header marker = response.getFirstHeader(job.markerHeader());
    job.seen.put("status", response.getStatusLine().getStatusCode());
    job.seen.put("marker", marker == null ? "" : marker.getValue());
    HttpEntity body = response.getEntity();
    String neglect = job.order.text("neglect");
    if (neglect.equals("release")) {
      request.releaseConnection();
    } else if (neglect.equals("available")) {
      job.seen.put("available", body.getContent().available());
    } else if (neglect.equals("abort")) {
      ((EofSensorInputStream) body.getContent()).abortConnection();
    } else if (body != null && job.order.text("style").equals("writeTo")) {
      body.writeTo(Classic.sink(job));
    } else if (body != null && !neglect.equals("unread")) {
      Classic.read(body.getContent(), job);
    }
    return null;
  }

  CloseableHttpClient newClient(Job job) {
    PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    pool.setMaxTotal(Classic.poolSize(job));
    pool.setDefaultMaxPerRoute(Classic.poolSize(job));
    if (job.order.has("busy")) {
      HttpHost host = URIUtils.extractHost(URI.create(job.order.text("url")));
      HttpRoute route = new HttpRoute(host, null, host.getSchemeName().equals("https"));
      Classic.occupy(() -> pool.requestConnection(route, null).get(0, MILLISECONDS));
    }
    if (job.order.text("via").equals("minimal")) {
      return HttpClients.createMinimal(pool);
    }
    int timeout = Classic.ownTimeout(job);
    HttpClientBuilder builder =
        (job.order.flag("cache") ? Caching.builder() : HttpClients.custom())
            .setConnectionManager(job.order.text("via").equals("single") ? new Single() : pool)
            .setDefaultCredentialsProvider(logins(job))
            .addInterceptorLast((HttpResponseInterceptor) Apache4Driver::inspect)
            .addInterceptorFirst((HttpRequestInterceptor) Apache4Driver::intercept)
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setCircularRedirectsAllowed(true)
                    .setConnectionRequestTimeout(timeout)
                    .setConnectTimeout(timeout)
                    .setSocketTimeout(timeout)
                    .build());
    builder.setRetryHandler(ownRetries(job));
    if (job.order.text("ownRetries").equals("eager")) {
      builder.setServiceUnavailableRetryStrategy(
          new DefaultServiceUnavailableRetryStrategy(3, 60_000));
    }
    return builder.build();
  }

  /** Eager retries resend any request after any failure. */
  static HttpRequestRetryHandler ownRetries(Job job) {
    return job.order.text("ownRetries").equals("eager")
        ? (failure, count, context) -> count < 3
        : new DefaultHttpRequestRetryHandler(job.order.has("ownRetries") ? 3 : 0, false);
  }

  static CredentialsProvider logins(Job job) {
    CredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", job.order.number("login")),
        new UsernamePasswordCredentials("user", "secret"));
    return logins;
  }

  static void inspect(HttpResponse response, HttpContext context) throws IOException {
    JOB.get().interceptResponse();
  }

  static void intercept(HttpRequest request, HttpContext context) throws IOException {
    Job job = JOB.get();
    job.interceptRequest();
    if (request instanceof HttpRequestWrapper) {
      job.seen.put("ownRequest", ((HttpRequestWrapper) request).getOriginal().getClass().getName());
    } else if (request instanceof org.apache.http.impl.client.RequestWrapper) {
      HttpRequest original = ((org.apache.http.impl.client.RequestWrapper) request).getOriginal();
      job.seen.put("ownRequest", original.getClass().getName());
    }
    if (job.order.flag("signed")) {
      HttpEntityEnclosingRequest upload = (HttpEntityEnclosingRequest) request;
      upload.setEntity(new ByteArrayEntity(EntityUtils.toByteArray(upload.getEntity())));
    }
  }

  private static HttpRequestBase request(Job job) {
    HttpRequestBase request = job.upload() == null ? withoutBody(job) : withBody(job);
    request.setURI(URI.create(job.order.text("url")));
    if (job.order.has("header")) {
      request.setHeader(job.order.text("header"), job.order.text("value"));
    }
    return request;
  }

  private static HttpRequestBase withoutBody(Job job) {
    return new HttpRequestBase() {
      @Override
      public String getMethod() {
        return job.method();
      }
    };
  }

  private static HttpRequestBase withBody(Job job) {
    HttpEntityEnclosingRequestBase request =
        new HttpEntityEnclosingRequestBase() {
          @Override
          public String getMethod() {
            return job.method();
          }
        };
    if (job.order.text("source").equals("missing")) {
      request.setEntity(new FileEntity(Job.MISSING_FILE));
      return request;
    }
    HttpEntity body =
        Classic.sendsAStream(job)
            ? new InputStreamEntity(job.uploadStream())
            : new ByteArrayEntity(job.upload());
    request.setEntity(
        job.order.text("source").equals("wrapped-stream") ? new HttpEntityWrapper(body) : body);
    return request;
  }

  /** One connection, which takes a while to be given back. */
  private static final class Single extends BasicHttpClientConnectionManager {
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The lock would hold the next call.
    public void releaseConnection(
        HttpClientConnection connection, Object state, long keepAlive, TimeUnit unit) {
      Classic.dawdle();
      super.releaseConnection(connection, state, keepAlive, unit);
    }
  }

  /** Apart, so that the driver also runs without the caching module. */
  private static final class Caching {
    static HttpClientBuilder builder() {
      return CachingHttpClients.custom();
    }
  }

  private static final class Decorator extends CloseableHttpClient {
    private final CloseableHttpClient inner;

    Decorator(CloseableHttpClient inner) {
      this.inner = inner;
    }

    @Override
    protected CloseableHttpResponse doExecute(
        HttpHost target, HttpRequest request, HttpContext context) throws IOException {
      return inner.execute(target, request, context);
    }

    @Override
    public org.apache.http.params.HttpParams getParams() {
      return inner.getParams();
    }

    @Override
    public org.apache.http.conn.ClientConnectionManager getConnectionManager() {
      return inner.getConnectionManager();
    }

    @Override
    public void close() throws IOException {
      inner.close();
    }
  }
}
