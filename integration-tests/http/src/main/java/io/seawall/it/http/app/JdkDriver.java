package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Calls through java.net.http, so it needs Java 11. */
public final class JdkDriver implements Driver {
  private final Map<String, HttpClient> clients = new ConcurrentHashMap<>();

  private interface Sender<R> {
    R send(HttpRequest request, BodyHandler<Object> handler) throws Exception;
  }

  @Override
  public void call(Job job) throws Exception {
    if (job.order.text("style").equals("leftovers")) {
      new JdkLeftovers().call(() -> newClient(job), request(job), job);
      return;
    }
    HttpClient client = clients.computeIfAbsent(job.clientKey(), key -> newClient(job));
    if (job.order.text("style").equals("websocket")) {
      listen(client, job);
      return;
    }
    if (job.order.text("via").equals("decorators")) {
      client = new JdkDecorator(new JdkDecorator(client));
    }
    HttpRequest request = request(job);
    try (JdkBody body = new JdkBody(job)) {
      job.begin();
      HttpResponse<Object> response;
      if (job.order.flag("async")) {
        CompletableFuture<HttpResponse<Object>> sent = async(client, job).send(request, body);
        CompletableFuture<HttpResponse<Object>> future =
            job.order.flag("derived") ? sent.thenApply(same -> same) : sent;
        job.cancelWith(() -> future.cancel(true));
        if (job.order.flag("cancelSibling")) {
          sent.thenApply(same -> same).cancel(true);
        }
        if (job.order.has("then")) {
          // Since Java 21.
          String end = job.order.text("then").equals("close") ? "close" : "shutdownNow";
          Classic.reflect(HttpClient.class.getMethod(end), client);
          job.seen.put("closedAfter", job.millis());
        }
        int limit = job.order.number("orTimeout");
        response = Job.await(limit > 0 ? future.orTimeout(limit, MILLISECONDS) : future);
      } else {
        response = blocking(client, job).send(request, body);
      }
      job.seen.put("status", response.statusCode());
      job.seen.put("ownRequest", isLike(response.request(), request));
      job.seen.put("marker", response.headers().firstValue(job.markerHeader()).orElse(""));
      body.read(response.body());
    }
  }

  private static boolean isLike(HttpRequest sent, HttpRequest own) {
    return sent.equals(own)
        && sent.bodyPublisher().equals(own.bodyPublisher())
        && sent.timeout().equals(own.timeout());
  }

  @SuppressWarnings("unchecked")
  private static Sender<HttpResponse<Object>> blocking(HttpClient client, Job job) {
    switch (job.order.text("via")) {
      case "reference":
        return client::send;
      case "reflection":
        return (request, handler) ->
            (HttpResponse<Object>) invoke(client, "send", request, handler);
      default:
        return (request, handler) -> client.send(request, handler);
    }
  }

  @SuppressWarnings("unchecked")
  private static Sender<CompletableFuture<HttpResponse<Object>>> async(HttpClient client, Job job) {
    switch (job.order.text("via")) {
      case "reference":
        return client::sendAsync;
      case "reflection":
        return (request, handler) ->
            (CompletableFuture<HttpResponse<Object>>) invoke(client, "sendAsync", request, handler);
      default:
        return (request, handler) -> client.sendAsync(request, handler);
    }
  }

  private static Object invoke(HttpClient client, String name, Object... arguments)
      throws Exception {
    try {
      return HttpClient.class
          .getMethod(name, HttpRequest.class, BodyHandler.class)
          .invoke(client, arguments);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }

  private static HttpClient newClient(Job job) {
    Fields order = job.order;
    HttpClient.Builder builder =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL);
    builder.version(order.flag("http2") ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1);
    if (order.has("busy")) {
      builder.executor(Gates.busyExecutor(order.text("busy")));
    }
    if (order.has("tlsGate")) {
      builder.sslContext(GatedTls.at(order.text("tlsGate")));
    }
    if (order.has("proxy")) {
      InetAddress here = InetAddress.getLoopbackAddress();
      builder.proxy(ProxySelector.of(new InetSocketAddress(here, order.number("proxy"))));
    }
    if (order.has("login")) {
      builder.authenticator(new Logins(() -> job));
    }
    if (order.has("interceptor")) {
      builder.cookieHandler(new Cookies(() -> job));
    }
    if (order.flag("watchHandOver")) {
      builder.executor(task -> noteHandOver(task, job));
    }
    if (order.has("ownTimeouts")) {
      builder.connectTimeout(Duration.ofMillis(order.number("ownTimeouts")));
    }
    return builder.build();
  }

  /** Runs the task, and notes whether it is the one that asks a subscriber for its body. */
  private static void noteHandOver(Runnable task, Job job) {
    if (task.getClass().getName().startsWith("jdk.internal.net.http.ResponseSubscribers$$")) {
      job.seen.put("handedOver", true);
    }
    new Thread(task).start();
  }

  private static HttpRequest request(Job job) throws Exception {
    HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(job.order.text("url")));
    if (job.order.has("header")) {
      builder.header(job.order.text("header"), job.order.text("value"));
    }
    int timeout = Math.max(job.order.number("ownTimeouts"), job.order.number("callTimeout"));
    if (timeout > 0) {
      builder.timeout(Duration.ofMillis(timeout));
    }
    if (job.order.flag("bareHead")) {
      // Since Java 18.
      Classic.reflect(HttpRequest.Builder.class.getMethod("HEAD"), builder);
    } else if (job.order.has("method")) {
      builder.method(job.method(), publisher(job));
    }
    return builder.build();
  }

  private static BodyPublisher publisher(Job job) throws IOException {
    byte[] upload = job.upload();
    if (upload == null) {
      return BodyPublishers.noBody();
    }
    InputStream once = job.uploadStream();
    switch (job.order.text("source")) {
      case "slow":
      case "stream":
        return BodyPublishers.ofInputStream(() -> once);
      case "wrapped-stream":
        return BodyPublishers.fromPublisher(
            BodyPublishers.ofInputStream(() -> once), upload.length);
      case "missing":
        Path file = Files.write(Files.createTempFile(Paths.get("target"), "upload", ""), upload);
        BodyPublisher deleted = BodyPublishers.ofFile(file);
        Files.delete(file);
        return deleted;
      default:
        return BodyPublishers.ofByteArray(upload);
    }
  }

  private static void listen(HttpClient client, Job job) throws Exception {
    CompletableFuture<String> message = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            message.complete(text.toString());
            return null;
          }

          @Override
          public void onError(WebSocket socket, Throwable failure) {
            message.completeExceptionally(failure);
          }
        };
    URI uri = URI.create(job.order.text("url").replaceFirst("http", "ws"));
    job.begin();
    WebSocket socket = Job.await(client.newWebSocketBuilder().buildAsync(uri, listener));
    job.seen.put("status", 101);
    job.received(Job.await(message));
    socket.abort();
  }
}
