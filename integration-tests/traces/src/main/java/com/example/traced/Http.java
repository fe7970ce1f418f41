package com.example.traced;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;

/** Each method sends a GET, reads the body and returns the status. */
final class Http {
  private static final HttpClient JDK =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final OkHttpClient OKHTTP = new OkHttpClient();
  private static final CloseableHttpClient APACHE5 =
      HttpClients.custom().disableAutomaticRetries().build();
  private static final CloseableHttpAsyncClient ASYNC5 =
      HttpAsyncClients.custom().disableAutomaticRetries().build();
  private static final org.apache.http.client.HttpClient APACHE4 =
      org.apache.http.impl.client.HttpClients.createDefault();
  private static final org.apache.http.impl.nio.client.CloseableHttpAsyncClient ASYNC4 =
      org.apache.http.impl.nio.client.HttpAsyncClients.createDefault();

  static {
    ASYNC4.start();
    ASYNC5.start();
  }

  private Http() {}

  static int url(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) new URL(url).openConnection();
    connection.getInputStream().readAllBytes();
    return connection.getResponseCode();
  }

  static int jdk(String url, boolean async) throws Exception {
    return async ? jdkLater(url).get() : JDK.send(get(url), BodyHandlers.ofString()).statusCode();
  }

  static CompletableFuture<Integer> jdkLater(String url) {
    return JDK.sendAsync(get(url), BodyHandlers.ofString()).thenApply(HttpResponse::statusCode);
  }

  private static HttpRequest get(String url) {
    return HttpRequest.newBuilder(URI.create(url)).build();
  }

  static int okHttp(String url, boolean async) throws Exception {
    Call call = OKHTTP.newCall(new Request.Builder().url(url).build());
    try (Response response = async ? enqueue(call).get() : call.execute()) {
      response.body().bytes();
      return response.code();
    }
  }

  private static CompletableFuture<Response> enqueue(Call call) {
    CompletableFuture<Response> outcome = new CompletableFuture<>();
    call.enqueue(
        new Callback() {
          @Override
          public void onFailure(Call failed, IOException failure) {
            outcome.completeExceptionally(failure);
          }

          @Override
          public void onResponse(Call answered, Response response) {
            outcome.complete(response);
          }
        });
    return outcome;
  }

  static int apache4(String url, boolean async) throws Exception {
    org.apache.http.client.methods.HttpGet get = new org.apache.http.client.methods.HttpGet(url);
    org.apache.http.HttpResponse response =
        async ? ASYNC4.execute(get, null).get() : APACHE4.execute(get);
    org.apache.http.util.EntityUtils.toString(response.getEntity());
    return response.getStatusLine().getStatusCode();
  }

  static int apache5(String url, boolean async) throws Exception {
    return async
        ? ASYNC5.execute(SimpleRequestBuilder.get(url).build(), null).get().getCode()
        : APACHE5.execute(
            new HttpGet(url),
            response -> {
              response.getEntity().getContent().readAllBytes();
              return response.getCode();
            });
  }

  static Integer reactor(String url) {
    return reactor.netty.http.client.HttpClient.create()
        .get()
        .uri(url)
        .responseSingle((response, body) -> body.asString().thenReturn(response.status().code()))
        .block();
  }
}
