package com.example.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A Reactor Netty server that answers /WAY/PATH by calling PATH on a backend, and treats the
 * response in that way. Its arguments are an HTTP/1.1 backend and an HTTP/2 one, which a request
 * chooses with the header X-Http2. It prints its port, and then obeys its {@link Detectors}.
 */
public final class Relay {
  private final HttpClient http1;
  private final HttpClient http2;
  private final WebClient web;

  private Relay(String http1Url, String http2Url) {
    http1 = HttpClient.create().baseUrl(http1Url);
    http2 = HttpClient.create().baseUrl(http2Url).protocol(HttpProtocol.H2C);
    web = WebClient.create(http1Url);
  }

  public static void main(String[] arguments) throws Exception {
    Detectors.install();
    Relay relay = new Relay(arguments[0], arguments[1]);
    // Reactor Netty reads files as it starts its loops and its resolver.
    relay.http1.warmup().block();
    System.out.println(HttpServer.create().host("127.0.0.1").handle(relay::serve).bindNow().port());
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      Detectors.obey(order);
      System.out.println("done");
    }
    System.exit(0);
  }

  private Mono<Void> serve(HttpServerRequest request, HttpServerResponse response) {
    return call(request)
        .defaultIfEmpty("")
        .onErrorResume(failure -> Mono.just("failed: " + failure))
        .flatMap(text -> response.sendString(Mono.just(text)).then());
  }

  private Mono<String> call(HttpServerRequest request) {
    String[] parts = request.uri().split("/", 3);
    String path = "/" + parts[2];
    HttpClient client = request.requestHeaders().contains("X-Http2") ? http2 : http1;
    HttpClient.ResponseReceiver<?> get = client.get().uri(path);
    Duration patience = Duration.ofMillis(ThreadLocalRandom.current().nextInt(60));
    return switch (parts[1]) {
      case "read" -> read(get);
      case "later" -> Mono.delay(patience).then(read(get));
      case "cancel" -> read(get).timeout(patience);
      case "first" -> get.responseContent().asString().next();
      case "unread" -> get.response().map(head -> head.status().toString());
      case "web" -> web.get().uri(path).retrieve().bodyToMono(String.class);
      default -> read(client.request(request.method()).uri(path).send(request.receive().retain()));
    };
  }

  private static Mono<String> read(HttpClient.ResponseReceiver<?> call) {
    return call.responseContent().asString().reduce(String::concat);
  }
}
