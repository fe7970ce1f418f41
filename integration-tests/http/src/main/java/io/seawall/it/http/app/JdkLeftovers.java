package io.seawall.it.http.app;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Uses a client once, keeps only the future of the status, and notes what is then collected. */
final class JdkLeftovers {
  private volatile Reference<Object> client;
  private volatile Reference<Object> body;

  void call(Supplier<HttpClient> clients, HttpRequest request, Job job) throws Exception {
    CompletableFuture<Integer> status = send(clients.get(), request);
    Job.await(status);
    for (int i = 0; i < 30 && (client.get() != null || body.get() != null); i++) {
      System.gc();
      Thread.sleep(300);
    }
    job.seen.put("keptClient", client.get() != null).put("keptBody", body.get() != null);
    job.seen.put("status", status.get());
  }

  private CompletableFuture<Integer> send(HttpClient used, HttpRequest request) {
    client = new WeakReference<>(used);
    return used.sendAsync(request, BodyHandlers.ofByteArray()).thenApply(this::statusOf);
  }

  private int statusOf(HttpResponse<byte[]> response) {
    body = new WeakReference<>(response.body());
    return response.statusCode();
  }
}
