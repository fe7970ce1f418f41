package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.HttpResponse;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.CredentialsProvider;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpEntityEnclosingRequestBase;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.client.utils.URIUtils;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.FileEntity;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.CloseableHttpPipeliningClient;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.apache.http.impl.nio.conn.PoolingNHttpClientConnectionManager;
import org.apache.http.impl.nio.reactor.DefaultConnectingIOReactor;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.ContentEncoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.client.methods.HttpAsyncMethods;
import org.apache.http.nio.entity.NByteArrayEntity;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.nio.protocol.BasicAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.protocol.HttpContext;

/** Calls through Apache HttpAsyncClient 4, with a consumer that suspends its input. */
public final class Async4Driver implements Driver {
  private static final String JOB = "job";

  private final Map<String, CloseableHttpAsyncClient> clients = new ConcurrentHashMap<>();

  @Override
  public void call(Job job) throws Exception {
    if (job.order.text("via").equals("pipelining")) {
      pipeline(job);
      return;
    }
    CloseableHttpAsyncClient client =
        clients.computeIfAbsent(Classic.clientKey(job), key -> newClient(job));
    HttpRequestBase request = request(job);
    HttpClientContext context = HttpClientContext.create();
    context.setAttribute(JOB, job);
    context.setCredentialsProvider(logins(job));
    Pipe pipe = new Pipe(job);
    job.begin();
    Future<Boolean> future =
        client.execute(
            producer(request, job, pipe), new Reader(job, pipe), context, new Callback(pipe));
    if (job.order.flag("reused")) {
      request.setURI(request.getURI().resolve("/next"));
      request.setHeader("X-Tenant", "next");
    }
    job.cancelWith(
        job.order.has("then")
            ? new Thread(() -> Classic.close(client))::start
            : job.order.flag("derived") ? request::abort : () -> future.cancel(true));
    pipe.finish(future);
  }

  private static HttpAsyncRequestProducer producer(HttpRequestBase request, Job job, Pipe pipe)
      throws IOException {
    if (!job.order.text("source").equals("zero-copy")) {
      return new Producer(request, job, pipe);
    }
    File file = Files.write(Files.createTempFile("upload", null), job.upload()).toFile();
    file.deleteOnExit();
    return HttpAsyncMethods.createZeroCopyPut(request.getURI(), file, null);
  }

  private CloseableHttpAsyncClient newClient(Job job) {
    PoolingNHttpClientConnectionManager pool;
    try {
      IOReactorConfig reactor =
          IOReactorConfig.custom().setIoThreadCount(1).setSelectInterval(50).build();
      pool = new PoolingNHttpClientConnectionManager(new DefaultConnectingIOReactor(reactor));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    pool.setMaxTotal(Classic.poolSize(job));
    pool.setDefaultMaxPerRoute(Classic.poolSize(job));
    int own = Classic.ownTimeout(job);
    CloseableHttpAsyncClient client =
        job.order.text("via").equals("minimal")
            ? HttpAsyncClients.createMinimal(pool)
            : HttpAsyncClients.custom()
                .setConnectionManager(pool)
                .setDefaultRequestConfig(
                    RequestConfig.custom()
                        .setCircularRedirectsAllowed(true)
                        .setConnectionRequestTimeout(own)
                        .setConnectTimeout(own)
                        .setSocketTimeout(own)
                        .build())
                .addInterceptorLast((HttpRequestInterceptor) this::intercept)
                .addInterceptorLast(
                    (HttpResponseInterceptor)
                        (response, context) -> jobIn(context).interceptResponse())
                .build();
    client.start();
    if (job.order.has("busy")) {
      HttpHost host = URIUtils.extractHost(URI.create(job.order.text("url")));
      HttpRoute route = new HttpRoute(host, null, host.getSchemeName().equals("https"));
      Classic.occupy(() -> pool.requestConnection(route, null, 0, 0, SECONDS, null).get());
    }
    return client;
  }

  private void intercept(HttpRequest request, HttpContext context) throws IOException {
    Job job = jobIn(context);
    if (job == null) {
      return;
    }
    job.interceptRequest();
    if (job.order.has("tenant")) {
      request.addHeader("X-Tenant", job.tenant());
    }
    if (job.order.has("token")) {
      HttpGet token = new HttpGet(job.order.text("token"));
      try {
        clients.get(Classic.clientKey(job)).execute(token, null).get();
      } catch (InterruptedException | ExecutionException e) {
        throw new IOException(e);
      }
    }
  }

  private static void pipeline(Job job) throws Exception {
    HttpRequestBase request = request(job);
    try (CloseableHttpPipeliningClient client = HttpAsyncClients.createPipelining()) {
      client.start();
      job.begin();
      HttpHost host = URIUtils.extractHost(request.getURI());
      List<HttpResponse> responses =
          client.execute(host, Collections.<HttpRequest>singletonList(request), null).get();
      job.seen.put("status", responses.get(0).getStatusLine().getStatusCode());
    }
  }

  private static Job jobIn(HttpContext context) {
    return (Job) context.getAttribute(JOB);
  }

  private static CredentialsProvider logins(Job job) {
    CredentialsProvider logins = new BasicCredentialsProvider();
    logins.setCredentials(
        new AuthScope("127.0.0.1", job.order.number("login")),
        new UsernamePasswordCredentials("user", "secret"));
    return logins;
  }

  private static HttpRequestBase request(Job job) {
    HttpEntityEnclosingRequestBase request =
        new HttpEntityEnclosingRequestBase() {
          @Override
          public String getMethod() {
            return job.method();
          }
        };
    request.setURI(URI.create(job.order.text("url")));
    if (job.order.has("header")) {
      request.setHeader(job.order.text("header"), job.order.text("value"));
    }
    if (job.order.text("source").equals("missing")) {
      request.setEntity(new FileEntity(Job.MISSING_FILE));
    } else if (job.upload() != null) {
      request.setEntity(
          Classic.sendsAStream(job)
              ? new InputStreamEntity(job.uploadStream())
              : new NByteArrayEntity(job.upload()));
    }
    return request;
  }

  /** A paced source has one byte each 250 ms, and suspends the output between them. */
  private static final class Producer extends BasicAsyncRequestProducer {
    private final Job job;
    private final Pipe pipe;
    private int sent;
    private volatile boolean resting;

    Producer(HttpRequestBase request, Job job, Pipe pipe) {
      super(URIUtils.extractHost(request.getURI()), request);
      this.job = job;
      this.pipe = pipe;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
      if (!job.order.text("source").equals("paced")) {
        super.produceContent(encoder, control);
      } else if (resting) {
        control.suspendOutput();
      } else if (sent == job.upload().length) {
        encoder.complete();
      } else {
        sent += encoder.write(ByteBuffer.wrap(job.upload(), sent, 1));
        control.suspendOutput();
        resting = true;
        Runnable wake =
            () -> {
              resting = false;
              control.requestOutput();
            };
        Pipe.LATER.schedule(wake, 250, MILLISECONDS);
      }
    }

    @Override
    public void close() throws IOException {
      pipe.ends("the producer");
      super.close();
    }
  }

  private static final class Reader extends AbstractAsyncResponseConsumer<Boolean> {
    private final Job job;
    private final Pipe pipe;

    Reader(Job job, Pipe pipe) {
      this.job = job;
      this.pipe = pipe;
    }

    @Override
    protected void onResponseReceived(HttpResponse response) {
      Header marker = response.getFirstHeader(job.markerHeader());
      pipe.answered(
          response.getStatusLine().getStatusCode(), marker == null ? "" : marker.getValue());
    }

    @Override
    protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
      byte[] part = new byte[16_384];
      int count = decoder.read(ByteBuffer.wrap(part));
      if (count > 0) {
        pipe.add(ByteBuffer.wrap(part, 0, count));
        if (job.order.has("dawdle") || job.order.flag("withholds")) {
          control.suspendInput();
          pipe.resumeWith(control::requestInput);
        }
      }
    }

    @Override
    protected void onEntityEnclosed(HttpEntity entity, ContentType type) {}

    @Override
    protected Boolean buildResult(HttpContext context) {
      return true;
    }

    @Override
    protected void releaseResources() {
      pipe.ends("the consumer");
    }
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
