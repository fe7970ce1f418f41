package com.example.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.reactive.billing.Billing;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;

/**
 * For each line "WAY URL", or "WAY URL billing", makes that call and prints the line, " = " and the
 * body or the exception's chain.
 */
public final class Calls {
  private static final WebClient WEB = WebClient.create();
  private static final RestClient REST =
      RestClient.builder().requestFactory(new ReactorClientHttpRequestFactory()).build();

  private Calls() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = orders.readLine(); line != null; line = orders.readLine()) {
      String order = line;
      new Thread(() -> System.out.println(order + " = " + outcome(() -> obey(order)))).start();
    }
  }

  private static String obey(String order) {
    String[] words = order.split(" ", -1);
    if (words[0].equals("rest")) {
      return REST.put().uri(words[1]).body("order").retrieve().body(String.class);
    }
    Mono<String> call =
        words.length > 2
            ? Billing.assemble(() -> assemble(words[0], words[1]))
            : assemble(words[0], words[1]);
    return call.subscribeOn(Schedulers.parallel()).block();
  }

  private static Mono<String> assemble(String way, String url) {
    WebClient.RequestHeadersSpec<?> get = WEB.get().uri(url);
    return switch (way) {
      case "retrieve" -> get.retrieve().bodyToMono(String.class);
      case "entity" -> get.retrieve().toEntity(String.class).map(entity -> entity.getBody());
      case "exchange" -> get.exchangeToMono(response -> response.bodyToMono(String.class));
      case "put" -> WEB.put().uri(url).bodyValue("order").retrieve().bodyToMono(String.class);
      case "netty" -> HttpClient.create().get().uri(url).responseContent().aggregate().asString();
      case "jdk" ->
          WebClient.builder()
              .clientConnector(new JdkClientHttpConnector())
              .build()
              .get()
              .uri(url)
              .retrieve()
              .bodyToMono(String.class);
      case "events" ->
          get.retrieve()
              .bodyToFlux(new ParameterizedTypeReference<ServerSentEvent<String>>() {})
              .map(ServerSentEvent::data)
              .reduce(String::concat);
      case "slowly" ->
          get.retrieve()
              .bodyToFlux(String.class)
              .index()
              .concatMap(line -> Mono.delay(Duration.ofMillis(line.getT1() == 0 ? 2000 : 0)))
              .count()
              .map(String::valueOf);
      default -> throw new IllegalArgumentException(way);
    };
  }

  private static String outcome(Callable<String> call) {
    try {
      return call.call();
    } catch (Exception failure) {
      StringJoiner chain = new StringJoiner(" < ");
      Throwable root = failure;
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        chain.add(cause.getClass().getSimpleName());
        root = cause;
      }
      return chain + ": " + root.getMessage();
    }
  }
}
