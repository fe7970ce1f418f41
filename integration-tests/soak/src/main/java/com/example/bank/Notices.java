package com.example.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Reads and writes over HTTP, through both clients, blocking and asynchronous. */
public final class Notices {
  private final HttpClient jdk =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final OkHttpClient okHttp = new OkHttpClient();

  /** Left to itself OkHttp sends a POST again when a pooled connection is reset. */
  private final OkHttpClient okHttpForWrites =
      okHttp.newBuilder().retryOnConnectionFailure(false).build();

  private final String url;

  private record Reply(int status, String body) {}

  Notices(String url) {
    this.url = url;
  }

  /** The body of both the request and the response for a notice. */
  public static String text(long id) {
    return (id + ";").repeat(200);
  }

  /** Returns "done", "corrupt", or "unknown" with the cause. */
  String exchange(long id, boolean write, Random random) {
    try {
      Reply reply =
          random.nextBoolean()
              ? withJdk(id, write, random.nextBoolean())
              : withOkHttp(id, write, random.nextBoolean());
      if (reply.status != 200) {
        return "unknown HTTP " + reply.status;
      }
      return reply.body.equals(text(id)) ? "done" : "corrupt";
    } catch (ExecutionException e) {
      return "unknown " + Bank.describe(e.getCause());
    } catch (IOException | InterruptedException e) {
      return "unknown " + Bank.describe(e);
    }
  }

  String crowd(int calls) throws InterruptedException {
    HttpRequest slow = HttpRequest.newBuilder(URI.create(url + "slow")).build();
    Callable<?> call = () -> jdk.send(slow, BodyHandlers.discarding());
    return Bank.admittedAtOnce(Collections.nCopies(calls, call));
  }

  private Reply withJdk(long id, boolean write, boolean blocking)
      throws IOException, InterruptedException, ExecutionException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + id));
    if (write) {
      request.POST(BodyPublishers.ofString(text(id)));
    }
    if (!blocking) {
      HttpResponse<String> response = jdk.sendAsync(request.build(), BodyHandlers.ofString()).get();
      return new Reply(response.statusCode(), response.body());
    }
    HttpResponse<InputStream> response = jdk.send(request.build(), BodyHandlers.ofInputStream());
    try (InputStream body = response.body()) {
      return new Reply(response.statusCode(), new String(body.readAllBytes(), UTF_8));
    }
  }

  private Reply withOkHttp(long id, boolean write, boolean blocking)
      throws IOException, InterruptedException, ExecutionException {
    Request.Builder request = new Request.Builder().url(url + id);
    if (write) {
      request.post(RequestBody.create(text(id).getBytes(UTF_8)));
    }
    Call call = (write ? okHttpForWrites : okHttp).newCall(request.build());
    try (Response response = blocking ? call.execute() : enqueue(call).get()) {
      return new Reply(response.code(), response.body().string());
    }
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
}
