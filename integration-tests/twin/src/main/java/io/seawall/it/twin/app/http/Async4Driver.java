package io.seawall.it.twin.app.http;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.http.HttpEntity;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.HttpResponse;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.CredentialsProvider;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.entity.EntityTemplate;
import org.apache.http.entity.FileEntity;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.HttpAsyncClientBuilder;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.NHttpClientConnection;
import org.apache.http.nio.client.methods.HttpAsyncMethods;
import org.apache.http.nio.entity.ContentInputStream;
import org.apache.http.nio.protocol.AbstractAsyncResponseConsumer;
import org.apache.http.nio.util.SharedInputBuffer;
import org.apache.http.protocol.HttpContext;

public final class Async4Driver implements Driver {
  private final CloseableHttpAsyncClient client;

  Async4Driver(Setup setup) {
    setup.skipIfAny(Feature.CACHE, Feature.CALL_TIMEOUT, Feature.BUFFERING);
    HttpAsyncClientBuilder builder =
        HttpAsyncClientBuilder.create()
            .setDefaultIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(1).build())
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setRedirectsEnabled(!setup.has(Feature.NO_REDIRECTS))
                    .setSocketTimeout(setup.has(Feature.READ_TIMEOUT) ? Setup.TIMEOUT_MILLIS : 0)
                    .build());
    if (setup.has(Feature.LOGIN)) {
      CredentialsProvider logins = new BasicCredentialsProvider();
      logins.setCredentials(
          new AuthScope(setup.otherHost().getHost(), setup.otherHost().getPort()),
          new UsernamePasswordCredentials(Setup.USER, Setup.PASSWORD));
      builder.setDefaultCredentialsProvider(logins);
    }
    if (setup.has(Feature.INTERCEPTOR)) {
      builder.addInterceptorFirst(
          (HttpRequestInterceptor)
              (request, context) ->
                  request.setHeader(
                      "X-Tenant",
                      ((HttpRequestWrapper) request).getOriginal().getClass().getName()));
      builder.addInterceptorLast(
          (HttpResponseInterceptor)
              (response, context) -> {
                if (response.getStatusLine().getStatusCode() == 404) {
                  throw new Setup.OwnFailure();
                }
              });
    }
    client = builder.build();
    client.start();
  }

  @Override
  public Call newCall(Request request) {
    RequestBuilder builder = RequestBuilder.create(request.method()).setUri(request.url());
    request.headers().forEach(builder::setHeader);
    if (request.body() instanceof Request.Bytes bytes) {
      builder.setEntity(new ByteArrayEntity(bytes.content().array()));
    } else if (request.body() instanceof Request.FromFile file) {
      builder.setEntity(new FileEntity(file.file().toFile()));
    } else if (request.body() instanceof Request.Streamed body) {
      builder.setEntity(
          body.repeatable()
              ? new EntityTemplate(out -> body.source().get().transferTo(out))
              : new InputStreamEntity(body.source().get()));
    }
    return new OwnCall(builder.build());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private final class OwnCall extends PushedCall implements FutureCallback<Boolean> {
    private final HttpUriRequest request;
    private final HttpClientContext context = HttpClientContext.create();
    private final SharedInputBuffer buffer = new SharedInputBuffer(8192);

    OwnCall(HttpUriRequest request) {
      this.request = request;
    }

    @Override
    Future<?> start() {
      return client.execute(HttpAsyncMethods.create(request), new Reader(), context, this);
    }

    @Override
    public void completed(Boolean result) {
      buffer.close();
      calledBack("completed");
    }

    @Override
    public void failed(Exception failure) {
      buffer.shutdown();
      calledBack("failed");
    }

    @Override
    public void cancelled() {
      buffer.shutdown();
      calledBack("cancelled");
    }

    private final class Reader extends AbstractAsyncResponseConsumer<Boolean> {
      @Override
      protected void onResponseReceived(HttpResponse response) {
        // No method references, which would name a supertype that old versions lack.
        answered(
            response.getStatusLine().getStatusCode(),
            Stream.of(response.getAllHeaders())
                .collect(groupingBy(it -> it.getName(), mapping(it -> it.getValue(), toList()))),
            context.getHttpRoute() + " by " + context.getRedirectLocations(),
            new ContentInputStream(buffer));
      }

      @Override
      protected void onContentReceived(ContentDecoder decoder, IOControl control)
          throws IOException {
        // An application may take it for what it is.
        buffer.consumeContent(decoder, (NHttpClientConnection) control);
      }

      @Override
      protected void onEntityEnclosed(HttpEntity entity, ContentType type) {}

      @Override
      protected Boolean buildResult(HttpContext unused) {
        return true;
      }

      @Override
      protected void releaseResources() {}
    }
  }
}
