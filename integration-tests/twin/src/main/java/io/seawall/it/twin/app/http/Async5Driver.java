package io.seawall.it.twin.app.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.nio.StreamChannel;
import org.apache.hc.core5.http.nio.entity.AbstractBinAsyncEntityProducer;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.entity.FileEntityProducer;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.nio.support.classic.ContentInputStream;
import org.apache.hc.core5.http.nio.support.classic.SharedInputBuffer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;

public final class Async5Driver implements Driver {
  private final CloseableHttpAsyncClient client;
  private final boolean logsIn;

  Async5Driver(Setup setup) {
    setup.skipIfAny(Feature.CACHE, Feature.CALL_TIMEOUT, Feature.BUFFERING);
    logsIn = setup.has(Feature.LOGIN);
    int timeout = setup.has(Feature.READ_TIMEOUT) ? Setup.TIMEOUT_MILLIS : 0;
    HttpAsyncClientBuilder builder =
        HttpAsyncClientBuilder.create()
            .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(1).build())
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setRedirectsEnabled(!setup.has(Feature.NO_REDIRECTS))
                    .setResponseTimeout(timeout, MILLISECONDS)
                    .build());
    if (setup.has(Feature.LOGIN)) {
      AuthScope scope = new AuthScope(setup.otherHost().getHost(), setup.otherHost().getPort());
      BasicCredentialsProvider logins = new BasicCredentialsProvider();
      logins.setCredentials(
          scope, new UsernamePasswordCredentials(Setup.USER, Setup.PASSWORD.toCharArray()));
      builder.setDefaultCredentialsProvider(logins);
    }
    if (setup.has(Feature.NO_RESENDS)) {
      builder.disableAutomaticRetries();
    }
    if (setup.has(Feature.INTERCEPTOR)) {
      builder.addExecInterceptorFirst(
          "tenant",
          (request, body, scope, chain, callback) -> {
            request.setHeader("X-Tenant", scope.originalRequest.getClass().getName());
            chain.proceed(request, body, scope, callback);
          });
      builder.addResponseInterceptorLast(
          (response, body, context) -> {
            if (response.getCode() == 404) {
              throw new Setup.OwnFailure();
            }
          });
    }
    client = builder.build();
    client.start();
  }

  @Override
  public Call newCall(Request request) {
    return new OwnCall(request);
  }

  @Override
  public void close() {
    client.close(CloseMode.IMMEDIATE);
  }

  private AsyncEntityProducer producer(Request request) {
    Request.Body body = request.body();
    if (body instanceof Request.Bytes bytes) {
      return new BasicAsyncEntityProducer(bytes.content().array(), null);
    }
    if (body instanceof Request.FromFile file) {
      return new FileEntityProducer(file.file().toFile());
    }
    // The client never ends a call whose login or redirect would need a one-shot body again.
    boolean mayBeResent = logsIn || request.url().contains("/redirect/");
    return body instanceof Request.Streamed streamed
        ? new Source(new Request.Streamed(streamed.source(), streamed.repeatable() || mayBeResent))
        : null;
  }

  private static final class Source extends AbstractBinAsyncEntityProducer {
    private final Request.Streamed body;
    private volatile ByteBuffer rest;

    Source(Request.Streamed body) {
      super(0, null);
      this.body = body;
    }

    @Override
    protected int availableData() {
      return 1;
    }

    @Override
    protected void produceData(StreamChannel<ByteBuffer> channel) throws IOException {
      ByteBuffer bytes = rest != null ? rest : ByteBuffer.wrap(body.source().get().readAllBytes());
      rest = bytes;
      channel.write(bytes);
      if (!bytes.hasRemaining()) {
        channel.endStream();
      }
    }

    @Override
    public boolean isRepeatable() {
      return body.repeatable();
    }

    @Override
    public void failed(Exception cause) {}

    @Override
    public void releaseResources() {
      rest = null;
      super.releaseResources();
    }
  }

  private final class OwnCall extends PushedCall implements FutureCallback<Boolean> {
    private final Request request;
    private final HttpClientContext context = HttpClientContext.create();
    private final SharedInputBuffer buffer = new SharedInputBuffer(8192);

    OwnCall(Request request) {
      this.request = request;
    }

    @Override
    Future<?> start() {
      HttpRequest own = new BasicHttpRequest(request.method(), URI.create(request.url()));
      request.headers().forEach(own::setHeader);
      return client.execute(
          new BasicRequestProducer(own, producer(request)), new Reader(), context, this);
    }

    @Override
    public void completed(Boolean result) {
      buffer.markEndStream();
      calledBack("completed");
    }

    @Override
    public void failed(Exception failure) {
      buffer.abort();
      calledBack("failed");
    }

    @Override
    public void cancelled() {
      buffer.abort();
      calledBack("cancelled");
    }

    private final class Reader implements AsyncResponseConsumer<Boolean> {
      private FutureCallback<Boolean> result;

      @Override
      public void consumeResponse(
          HttpResponse response,
          EntityDetails body,
          HttpContext unused,
          FutureCallback<Boolean> done) {
        result = done;
        answered(
            response.getCode(),
            Stream.of(response.getHeaders())
                .collect(groupingBy(Header::getName, mapping(Header::getValue, toList()))),
            context.getHttpRoute() + " by " + context.getRedirectLocations().getAll(),
            new ContentInputStream(buffer));
        if (body == null) {
          done.completed(true);
        }
      }

      @Override
      public void updateCapacity(CapacityChannel channel) throws IOException {
        buffer.updateCapacity(channel);
      }

      @Override
      public void consume(ByteBuffer source) {
        buffer.fill(source);
      }

      @Override
      public void streamEnd(List<? extends Header> trailers) {
        result.completed(true);
      }

      @Override
      public void informationResponse(HttpResponse response, HttpContext unused) {}

      @Override
      public void failed(Exception cause) {}

      @Override
      public void releaseResources() {}
    }
  }
}
