package io.seawall.it.http.app;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.CredentialsProvider;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.cache.CachingHttpClients;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.BasicHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.io.ConnectionEndpoint;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.io.EofSensorInputStream;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.entity.FileEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.http.io.support.ClassicResponseBuilder;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Calls through Apache HttpClient 5. Its own retries are on only if "ownRetries" is ordered. */
public final class Apache5Driver implements Driver {
  private static final ThreadLocal<Job> JOB = new ThreadLocal<>();

  private final Map<String, CloseableHttpClient> clients = new ConcurrentHashMap<>();

  @Override
  public void call(Job job) throws Exception {
    CloseableHttpClient client =
        clients.computeIfAbsent(Classic.clientKey(job), key -> newClient(job));
    HttpUriRequestBase request = request(job);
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
      CloseableHttpClient client, HttpUriRequestBase request, Job job) throws Exception {
    switch (job.order.text("via")) {
      case "reflection":
        return (CloseableHttpResponse)
            Classic.reflect(
                HttpClient.class.getMethod("execute", ClassicHttpRequest.class), client, request);
      case "decorators":
        return new Decorator(new Decorator(client)).execute(request);
      case "basic":
        return client.execute(
            HttpHost.create(request.getUri()),
            new BasicClassicHttpRequest("GET", request.getPath()));
      case "context":
        HttpClientContext context = HttpClientContext.create();
        context.setCredentialsProvider(logins(job));
        return client.execute(request, context);
      default:
        return client.execute(request);
    }
  }

  private static Void read(ClassicHttpResponse response, HttpUriRequestBase request, Job job)
      throws IOException {
    Header marker = response.getFirstHeader(job.markerHeader());
    job.seen.put("status", response.getCode());
    job.seen.put("marker", marker == null ? "" : marker.getValue());
    HttpEntity body = response.getEntity();
    String neglect = job.order.text("neglect");
    if (neglect.equals("release")) {
      request.reset();
    } else if (neglect.equals("available")) {
      job.seen.put("available", body.getContent().available());
    } else if (neglect.equals("abort")) {
      ((EofSensorInputStream) body.getContent()).abort();
    } else if (body != null && job.order.text("style").equals("writeTo")) {
      body.writeTo(Classic.sink(job));
    } else if (body != null && !neglect.equals("unread")) {
      Classic.read(body.getContent(), job);
    }
    return null;
  }

  private static CloseableHttpClient newClient(Job job) {
    PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    pool.setMaxTotal(Classic.poolSize(job));
    pool.setDefaultMaxPerRoute(Classic.poolSize(job));
    if (job.order.has("busy")) {
      HttpHost host = HttpHost.create(URI.create(job.order.text("url")));
      HttpRoute route = new HttpRoute(host, null, host.getSchemeName().equals("https"));
      Classic.occupy(() -> pool.lease("busy", route, null).get(Timeout.ofMinutes(1)));
    }
    if (job.order.text("via").equals("minimal")) {
      return HttpClients.createMinimal(pool);
    }
    RequestConfig.Builder config = RequestConfig.custom().setCircularRedirectsAllowed(true);
    if (Classic.ownTimeout(job) > 0) {
      Timeout own = Timeout.ofMilliseconds(Classic.ownTimeout(job));
      config.setConnectionRequestTimeout(own).setConnectTimeout(own).setResponseTimeout(own);
    }
    HttpClientBuilder builder =
        (job.order.flag("cache") ? Caching.builder() : HttpClients.custom())
            .setConnectionManager(job.order.text("via").equals("single") ? new Single() : pool)
            .setDefaultCredentialsProvider(logins(job))
            .addResponseInterceptorLast((response, body, context) -> JOB.get().interceptResponse())
            .setDefaultRequestConfig(config.build())
            .addExecInterceptorFirst("job", Apache5Driver::intercept);
    if (job.order.text("ownRetries").equals("eager")) {
      builder.setRetryStrategy(new EagerRetries());
    } else if (!job.order.has("ownRetries")) {
      builder.disableAutomaticRetries();
    }
    return builder.build();
  }

  private static ClassicHttpResponse intercept(
      ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
      throws IOException, HttpException {
    Job job = JOB.get();
    job.interceptRequest();
    job.seen.put("ownRequest", scope.originalRequest.getClass().getName());
    if (job.order.flag("signed")) {
      request.setEntity(new ByteArrayEntity(EntityUtils.toByteArray(request.getEntity()), null));
    }
    try {
      ClassicHttpResponse response = chain.proceed(request, scope);
      if (job.order.text("interceptor").equals("abandons")) {
        throw new IOException("abandoned by the interceptor");
      }
      return response;
    } catch (IOException e) {
      if (!job.worksOffline()) {
        throw e;
      }
      return ClassicResponseBuilder.create(200).setEntity("x").build();
    }
  }

  private static CredentialsProvider logins(Job job) {
    BasicCredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", job.order.number("login")),
        new UsernamePasswordCredentials("user", "secret".toCharArray()));
    return logins;
  }

  private static HttpUriRequestBase request(Job job) {
    HttpUriRequestBase request =
        new HttpUriRequestBase(job.method(), URI.create(job.order.text("url"))) {};
    if (job.order.has("header")) {
      request.setHeader(job.order.text("header"), job.order.text("value"));
    }
    if (job.order.text("source").equals("missing")) {
      request.setEntity(new FileEntity(Job.MISSING_FILE, null));
    } else if (job.upload() != null) {
      HttpEntity body =
          Classic.sendsAStream(job)
              ? new InputStreamEntity(job.uploadStream(), null)
              : new ByteArrayEntity(job.upload(), null);
      request.setEntity(
          job.order.text("source").equals("wrapped-stream") ? new HttpEntityWrapper(body) : body);
    }
    return request;
  }

  /** Resends any request after any failure, and a minute after a 503. */
  static final class EagerRetries extends DefaultHttpRequestRetryStrategy {
    EagerRetries() {
      super(3, TimeValue.ofMinutes(1));
    }

    @Override
    public boolean retryRequest(
        HttpRequest request, IOException failure, int count, HttpContext context) {
      return count < 3;
    }
  }

  /** One connection, which takes a while to be given back. */
  private static final class Single extends BasicHttpClientConnectionManager {
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The lock would hold the next call.
    public void release(ConnectionEndpoint endpoint, Object state, TimeValue keepAlive) {
      Classic.dawdle();
      super.release(endpoint, state, keepAlive);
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
        HttpHost target, ClassicHttpRequest request, HttpContext context) throws IOException {
      return inner.execute(target, request, context);
    }

    @Override
    public void close() throws IOException {
      inner.close();
    }

    @Override
    public void close(CloseMode mode) {
      inner.close(mode);
    }
  }
}
