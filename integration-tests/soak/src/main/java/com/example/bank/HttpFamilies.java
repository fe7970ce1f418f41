package com.example.bank;

import static com.example.bank.Client.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.BasicResponseHandler;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;

/**
 * A GET or a POST through each HTTP client. Those that would send a POST again by themselves are
 * told not to, so that a doubled write is the agent's.
 */
final class HttpFamilies {
  private HttpFamilies() {}

  /** Blocks for an odd number, and is asynchronous for an even one. */
  static Client jdk(String url) {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    return (id, write) -> {
      HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + id));
      if (write) {
        request.POST(BodyPublishers.ofString(text(id)));
      }
      if (id % 2 == 0) {
        var response = client.sendAsync(request.build(), BodyHandlers.ofString()).get();
        return bodyIfOk(response.statusCode(), response.body());
      }
      HttpResponse<InputStream> response =
          client.send(request.build(), BodyHandlers.ofInputStream());
      return bodyIfOk(response.statusCode(), readAndClose(response.body()));
    };
  }

  /** Blocks for an odd number, and is asynchronous for an even one. */
  static Client okHttp(String url) {
    OkHttpClient forReads = new OkHttpClient();
    OkHttpClient forWrites = forReads.newBuilder().retryOnConnectionFailure(false).build();
    return (id, write) -> {
      Request.Builder request = new Request.Builder().url(url + id);
      if (write) {
        request.post(RequestBody.create(text(id).getBytes(UTF_8)));
      }
      Call call = (write ? forWrites : forReads).newCall(request.build());
      try (Response response = id % 2 == 0 ? enqueue(call).get() : call.execute()) {
        return bodyIfOk(response.code(), response.body().string());
      }
    };
  }

  static Client urlConnection(String url) {
    System.setProperty("sun.net.http.retryPost", "false");
    return (id, write) -> {
      var connection = (HttpURLConnection) URI.create(url + id).toURL().openConnection();
      if (write) {
        connection.setDoOutput(true);
        try (OutputStream body = connection.getOutputStream()) {
          body.write(text(id).getBytes(UTF_8));
        }
      }
      int status = connection.getResponseCode();
      InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream();
      return bodyIfOk(status, readAndClose(body));
    };
  }

  static Client apache4(String url) {
    var client = org.apache.http.impl.client.HttpClients.createDefault();
    return (id, write) -> client.execute(request4(url, id, write), new BasicResponseHandler());
  }

  static Client async4(String url) {
    var client = org.apache.http.impl.nio.client.HttpAsyncClients.createDefault();
    client.start();
    return (id, write) ->
        new BasicResponseHandler()
            .handleResponse(client.execute(request4(url, id, write), null).get());
  }

  static Client apache5(String url) {
    var client = HttpClients.custom().disableAutomaticRetries().build();
    return (id, write) -> {
      ClassicRequestBuilder request =
          write
              ? ClassicRequestBuilder.post(url + id).setEntity(text(id))
              : ClassicRequestBuilder.get(url + id);
      return client.execute(request.build(), new BasicHttpClientResponseHandler());
    };
  }

  static Client async5(String url) {
    var client = HttpAsyncClients.custom().disableAutomaticRetries().build();
    client.start();
    return (id, write) -> {
      SimpleRequestBuilder request =
          write
              ? SimpleRequestBuilder.post(url + id).setBody(text(id), ContentType.TEXT_PLAIN)
              : SimpleRequestBuilder.get(url + id);
      var response = client.execute(request.build(), null).get();
      return bodyIfOk(response.getCode(), response.getBodyText());
    };
  }

  static Client reactor(String url) {
    record Reply(int status, String body) {}
    var client = reactor.netty.http.client.HttpClient.create();
    return (id, write) -> {
      var request =
          write
              ? client.post().uri(url + id).send(ByteBufFlux.fromString(Mono.just(text(id))))
              : client.get().uri(url + id);
      Reply reply =
          request
              .responseSingle(
                  (head, body) -> body.asString().map(all -> new Reply(head.status().code(), all)))
              .toFuture()
              .get();
      return bodyIfOk(reply.status, reply.body);
    };
  }

  private static HttpUriRequest request4(String url, int id, boolean write) {
    return write
        ? RequestBuilder.post(url + id).setEntity(new StringEntity(text(id), UTF_8)).build()
        : RequestBuilder.get(url + id).build();
  }

  private static CompletableFuture<Response> enqueue(Call call) {
    CompletableFuture<Response> future = new CompletableFuture<>();
    call.enqueue(
        new Callback() {
          @Override
          public void onResponse(Call call, Response response) {
            future.complete(response);
          }

          @Override
          public void onFailure(Call call, IOException e) {
            future.completeExceptionally(e);
          }
        });
    return future;
  }

  private static String readAndClose(InputStream body) throws IOException {
    try (body) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static String bodyIfOk(int status, String body) throws IOException {
    if (status != 200) {
      throw new IOException("status " + status);
    }
    return body;
  }
}
