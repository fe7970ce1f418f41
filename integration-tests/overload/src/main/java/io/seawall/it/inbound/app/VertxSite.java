package io.seawall.it.inbound.app;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;

/** The {@link Site} in Vert.x Web. */
public final class VertxSite {
  private VertxSite() {}

  public static void main(String[] arguments) throws IOException {
    Vertx vertx = Vertx.vertx(new VertxOptions().setWorkerPoolSize(Site.WORKERS));
    Router router = Router.router(vertx);
    router.route().handler(VertxSite::onEventLoop);
    router.route().blockingHandler(VertxSite::onWorker, false);
    listen(vertx, router, Site.SECOND_PORT);
    Site.announce(listen(vertx, router, 0));
  }

  private static int listen(Vertx vertx, Router router, int port) {
    return vertx
        .createHttpServer()
        .requestHandler(router)
        .listen(port, Site.HOST)
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .actualPort();
  }

  private static void onEventLoop(RoutingContext exchange) {
    Order order = orderOf(exchange);
    HttpServerResponse response = exchange.response();
    order.note("filter");
    order.note("REQUEST");
    // These take the place of any that were set before, and must still be called.
    response.headersEndHandler(nothing -> response.putHeader("Last-Word", "said"));
    switch (order.action) {
      case "async":
        Elsewhere.start(() -> response.end(order.hold()));
        break;
      case "async-race":
      case "async-hand-over":
        Elsewhere.start(() -> response.end("ok"));
        break;
      case "async-at-once":
        response.end("ok");
        break;
      case "upload":
        order.note("held");
        exchange.request().endHandler(nothing -> response.end("ok"));
        break;
      case "remove-handlers":
        response.bodyEndHandler(
            nothing -> {
              response.endHandler(null).closeHandler(null);
              order.note("removed");
            });
        response.end("ok");
        break;
      case "own-handler":
        HttpServer unused = exchange.vertx().createHttpServer();
        unused.requestHandler(Router.router(exchange.vertx()));
        response.end(String.valueOf(unused.requestHandler() instanceof Router));
        break;
      case "request-stream":
        askForRequestStream(exchange.vertx().createHttpServer());
        response.end("ok");
        break;
      case "async-file":
        response.bodyEndHandler(nothing -> order.note("over"));
        Elsewhere.start(
            () -> {
              order.hold();
              response.sendFile("pom.xml");
            });
        break;
      case "async-reset":
        Elsewhere.start(
            () -> {
              order.hold();
              // Its result has another type in each version.
              HttpServerResponse.class.getMethod("reset").invoke(response);
              order.note("over");
            });
        break;
      case "async-close":
        exchange.request().connection().close();
        break;
      case "async-stream":
        order.note("held");
        response.setChunked(true);
        long timer = exchange.vertx().setPeriodic(Order.EVENT_MILLIS, id -> response.write("more"));
        response.endHandler(nothing -> exchange.vertx().cancelTimer(timer));
        break;
      case "quiet-events":
        response.setChunked(true).putHeader("Content-Type", "text/event-stream").write("begun");
        break;
      case "websocket":
        exchange
            .request()
            .toWebSocket()
            .onSuccess(socket -> socket.handler(data -> socket.write(data)));
        break;
      default:
        exchange.next();
    }
  }

  private static void onWorker(RoutingContext exchange) {
    Order order = orderOf(exchange);
    HttpServerResponse response = exchange.response();
    if (order.action.equals("headers-then-hold")) {
      response.setChunked(true).write("");
      response.end(order.hold());
    } else if (order.action.equals("events")) {
      response.setChunked(true).putHeader("Content-Type", "text/event-stream");
      order.streamTo(event -> response.write(event));
      response.end();
    } else {
      response.end(order.perform());
    }
  }

  /** Only Vert.x 4 has the method. */
  private static void askForRequestStream(HttpServer server) {
    try {
      HttpServer.class.getMethod("requestStream").invoke(server);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A method reference would name the type that declares the method, which 4.0 does not have. */
  private static Order orderOf(RoutingContext exchange) {
    return new Order(name -> exchange.request().getHeader(name));
  }
}
