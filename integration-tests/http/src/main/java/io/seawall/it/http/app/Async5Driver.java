package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.cache.CachingHttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManager;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * Calls through HttpClient 5's asynchronous client, with a consumer that withholds capacity. "via"
 * chooses another kind of client, and its own retries are on only if "ownRetries" is ordered.
 */
public final class Async5Driver implements Driver {
  private static final String JOB = "job";

  private final Map<String, CloseableHttpAsyncClient> clients = new ConcurrentHashMap<>();

  @Override
  public void call(Job job) throws Exception {
    CloseableHttpAsyncClient client =
        clients.computeIfAbsent(Classic.clientKey(job) + withholds(job), key -> started(job));
    HttpRequest request = new BasicHttpRequest(job.method(), URI.create(job.order.text("url")));
    if (job.order.has("header")) {
      request.setHeader(job.order.text("header"), job.order.text("value"));
    }
    HttpClientContext context =
        job.order.has("stumbles") ? new Stumbling(job) : HttpClientContext.create();
    context.setAttribute(JOB, job);
    BasicCredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", job.order.number("login")),
        new UsernamePasswordCredentials("user", "secret".toCharArray()));
    context.setCredentialsProvider(logins);
    Pipe pipe = new Pipe(job);
    job.begin();
    Future<Boolean> future =
        client.execute(
            new BasicRequestProducer(request, body(job)),
            new Reader(job, pipe),
            context,
            new Callback(pipe));
    job.cancelWith(
        job.order.has("then")
            ? new Thread(() -> Classic.close(client))::start
            : () -> future.cancel(true));
    pipe.finish(future);
  }

  private static boolean withholds(Job job) {
    return job.order.has("dawdle") || job.order.flag("withholds");
  }

  private static CloseableHttpAsyncClient started(Job job) {
    try {
      CloseableHttpAsyncClient client = newClient(job);
      client.start();
      return client;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static CloseableHttpAsyncClient newClient(Job job) throws ReflectiveOperationException {
    IOReactorConfig reactor =
        IOReactorConfig.custom()
            .setIoThreadCount(1)
            .setSelectInterval(TimeValue.ofMilliseconds(50))
            .build();
    String via = job.order.text("via");
    if (via.equals("minimal")) {
      return HttpAsyncClients.createMinimal();
    }
    if (via.equals("default")) {
      return HttpAsyncClients.createDefault();
    }
    if (via.equals("http2-only")) {
      Timeout own = Timeout.ofMilliseconds(Classic.ownTimeout(job));
      return HttpAsyncClients.customHttp2()
          .setIOReactorConfig(IOReactorConfig.copy(reactor).setSoTimeout(own).build())
          .build();
    }
    PoolingAsyncClientConnectionManagerBuilder pools =
        PoolingAsyncClientConnectionManagerBuilder.create()
            .setMaxConnTotal(Classic.poolSize(job))
            .setMaxConnPerRoute(Classic.poolSize(job));
    if (via.equals("multiplexing")) {
      pools.getClass().getMethod("setMessageMultiplexing", boolean.class).invoke(pools, true);
    }
    if (via.equals("offlock")) {
      pools.setPoolConcurrencyPolicy(PoolConcurrencyPolicy.valueOf("OFFLOCK"));
    }
    PoolingAsyncClientConnectionManager pool = pools.build();
    if (job.order.has("busy")) {
      HttpHost host = HttpHost.create(URI.create(job.order.text("url")));
      HttpRoute route = new HttpRoute(host, null, host.getSchemeName().equals("https"));
      Classic.occupy(() -> pool.lease("busy", route, null, Timeout.ofMinutes(1), null).get());
    }
    if (via.equals("multiplexing")) {
      reactor =
          IOReactorConfig.copy(reactor)
              .setSoTimeout(Timeout.ofMilliseconds(Classic.ownTimeout(job)))
              .build();
    }
    RequestConfig.Builder config = RequestConfig.custom().setCircularRedirectsAllowed(true);
    if (Classic.ownTimeout(job) > 0) {
      Timeout own = Timeout.ofMilliseconds(Classic.ownTimeout(job));
      config.setConnectionRequestTimeout(own).setConnectTimeout(own).setResponseTimeout(own);
    }
    HttpAsyncClientBuilder builder =
        (job.order.flag("cache") ? Caching.builder() : HttpAsyncClients.custom())
            .setIOReactorConfig(reactor)
            .setConnectionManager(pool)
            .setVersionPolicy(
                job.order.flag("http2")
                    ? HttpVersionPolicy.FORCE_HTTP_2
                    : HttpVersionPolicy.FORCE_HTTP_1)
            .setDefaultRequestConfig(config.build())
            .addResponseInterceptorLast(
                (response, body, context) -> ((Job) context.getAttribute(JOB)).interceptResponse())
            .addExecInterceptorFirst(
                JOB,
                (request, body, scope, chain, callback) -> {
                  Job sent = (Job) scope.clientContext.getAttribute(JOB);
                  sent.interceptRequest();
                  if (sent.order.has("tenant")) {
                    request.addHeader("X-Tenant", sent.tenant());
                  }
                  chain.proceed(
                      request,
                      body,
                      scope,
                      sent.order.has("decoding") ? new SlowDecoder(sent, callback) : callback);
                });
    if (withholds(job)) {
      // Otherwise the client asks for capacity only after 64 KiB.
      builder.setHttp1Config(Http1Config.custom().setInitialWindowSize(1).build());
    }
    if (job.order.text("ownRetries").equals("eager")) {
      builder.setRetryStrategy(new Apache5Driver.EagerRetries());
    } else if (!job.order.has("ownRetries")) {
      builder.disableAutomaticRetries();
    }
    return builder.build();
  }

  private static AsyncEntityProducer body(Job job) {
    if (job.upload() == null) {
      return null;
    }
    return Classic.sendsAStream(job)
        ? new Source(job)
        : new BasicAsyncEntityProducer(job.upload(), null);
  }

  /** Holds the client up between its lease of a connection and its use of it. */
  private static final class Stumbling extends HttpClientContext {
    private final Job job;

    Stumbling(Job job) {
      this.job = job;
    }

    @Override
    public RequestConfig getRequestConfig() {
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        if (frame.getClassName().endsWith("ExecRuntime")
            && frame.getMethodName().matches("execute|doExecute")) {
          LockSupport.parkNanos(MILLISECONDS.toNanos(job.order.number("stumbles")));
          break;
        }
      }
      return super.getRequestConfig();
    }
  }

  private static final class Caching {
    static HttpAsyncClientBuilder builder() {
      return CachingHttpAsyncClients.custom();
    }
  }

  /** A body that can be read once. A paced one has a byte each 250 ms, and none between. */
  private static final class Source implements AsyncEntityProducer {
    private final String kind;
    private final InputStream bytes;
    private ByteBuffer part = ByteBuffer.allocate(0);
    private volatile boolean ready = true;

    Source(Job job) {
      kind = job.order.text("source");
      bytes = job.uploadStream();
    }

    @Override
    public int available() {
      return ready ? 1 : 0;
    }

    @Override
    public void produce(DataStreamChannel channel) throws IOException {
      if (kind.equals("missing")) {
        new FileInputStream(Job.MISSING_FILE).close();
      }
      if (ready && !part.hasRemaining()) {
        byte[] next = new byte[kind.equals("paced") ? 1 : 8192];
        int count = bytes.read(next);
        if (count < 0) {
          channel.endStream();
          return;
        }
        part = ByteBuffer.wrap(next, 0, count);
        if (kind.equals("paced")) {
          rest(channel);
        }
      }
      channel.write(part);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void rest(DataStreamChannel channel) {
      ready = false;
      Runnable wake =
          () -> {
            ready = true;
            channel.requestOutput();
          };
      Pipe.LATER.schedule(wake, 250, MILLISECONDS);
    }

    @Override
    public boolean isRepeatable() {
      return false;
    }

    @Override
    public long getContentLength() {
      return -1;
    }

    @Override
    public String getContentType() {
      return null;
    }

    @Override
    public String getContentEncoding() {
      return null;
    }

    @Override
    public boolean isChunked() {
      return true;
    }

    @Override
    public Set<String> getTrailerNames() {
      return null;
    }

    @Override
    public void failed(Exception cause) {}

    @Override
    public void releaseResources() {}
  }

  private static final class Reader implements AsyncResponseConsumer<Boolean> {
    private final Job job;
    private final Pipe pipe;
    private FutureCallback<Boolean> result;

    Reader(Job job, Pipe pipe) {
      this.job = job;
      this.pipe = pipe;
    }

    @Override
    public void consumeResponse(
        HttpResponse response,
        EntityDetails body,
        HttpContext context,
        FutureCallback<Boolean> done) {
      Header marker = response.getFirstHeader(job.markerHeader());
      pipe.answered(response.getCode(), marker == null ? "" : marker.getValue());
      // The client's usual retry does this after a reset in the body, also with no agent.
      if (result != null && !job.order.text("ownRetries").equals("usual")) {
        job.complain("the consumer got a second response");
      }
      if (!response.equals(HttpClientContext.adapt(context).getResponse())) {
        job.seen.put("context", "has another response");
      }
      result = done;
      if (body == null) {
        streamEnd(null);
      }
    }

    @Override
    public void updateCapacity(CapacityChannel channel) throws IOException {
      if (!withholds(job)) {
        channel.update(65_536);
        return;
      }
      pipe.resumeWith(
          () -> {
            try {
              channel.update(job.order.flag("http2") ? 65_536 : 1);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    }

    @Override
    public void consume(ByteBuffer source) {
      pipe.add(source);
    }

    @Override
    public void streamEnd(List<? extends Header> trailers) {
      pipe.ends("the consumer");
      result.completed(true);
    }

    @Override
    public void failed(Exception cause) {
      // With no agent, the client's own endings can come twice.
      if (String.valueOf(cause.getMessage()).startsWith("seawall")) {
        pipe.ends("the consumer");
      }
    }

    @Override
    public void informationResponse(HttpResponse response, HttpContext context) {}

    @Override
    public void releaseResources() {}
  }

  private static final class Callback implements FutureCallback<Boolean> {
    private final Pipe pipe;

    Callback(Pipe pipe) {
      this.pipe = pipe;
    }

    @Override
    public void completed(Boolean result) {
      pipe.calledBack(null);
    }

    @Override
    public void failed(Exception failure) {
      pipe.calledBack(failure);
    }

    @Override
    public void cancelled() {
      pipe.calledBack(new CancellationException());
    }
  }
}
