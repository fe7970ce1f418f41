package io.seawall.it.inbound.app;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** The {@link Site} in Reactor Netty's server. */
public final class ReactorSite {
  private static final Scheduler WORKERS =
      Schedulers.newBoundedElastic(Site.WORKERS, 100, "worker");

  private ReactorSite() {}

  public static void main(String[] arguments) throws IOException {
    listen(Site.SECOND_PORT, HttpProtocol.HTTP11, HttpProtocol.H2C);
    Site.announce(listen(0, HttpProtocol.HTTP11));
  }

  private static int listen(int port, HttpProtocol... protocols) {
    return HttpServer.create()
        .host(Site.HOST)
        .port(port)
        .protocol(protocols)
        .handle(ReactorSite::handle)
        .bindNow()
        .port();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The client sees whether the channel closed.
  private static Publisher<Void> handle(HttpServerRequest request, HttpServerResponse response) {
    Order order = new Order(request.requestHeaders()::get);
    order.note("filter");
    order.note("REQUEST");
    switch (order.action) {
      case "async":
        return response.sendString(onWorker(order::hold));
      case "async-race":
      case "async-hand-over":
        return response.sendString(onWorker(() -> "ok"));
      case "async-at-once":
        return response.sendString(Mono.just("ok"));
      case "async-close":
        return response.withConnection(connection -> connection.channel().close()).neverComplete();
      case "headers-then-hold":
        return response.sendHeaders().sendString(onWorker(order::hold));
      case "async-stream":
        order.note("held");
        return response.sendString(ticks().map(tick -> "more"));
      case "events":
        return response
            .sse()
            .sendString(ticks().take(Order.EVENTS).concatMap(tick -> onWorker(order::fetch)));
      case "quiet-events":
        return response.sse().sendHeaders().neverComplete();
      case "websocket":
        return response.sendWebsocket((in, out) -> out.send(in.receive().retain()));
      default:
        // By then the thread that met the request has left, as when a body arrives.
        Mono<Void> later = Mono.create(sink -> Elsewhere.start(sink::success));
        return response.sendString(later.then(onWorker(order::perform)));
    }
  }

  private static Flux<Long> ticks() {
    return Flux.interval(Duration.ofMillis(Order.EVENT_MILLIS)).onBackpressureDrop();
  }

  private static Mono<String> onWorker(Callable<String> work) {
    return Mono.fromCallable(work).subscribeOn(WORKERS);
  }
}
