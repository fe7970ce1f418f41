package io.seawall.inbound;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where the servers that do not block meet their requests. */
public final class EventLoopHooks {
  /** Public, since the adapters are in other class loaders. */
  public enum Operation {
    /** Reactor Netty tells the application's handler of a change to a connection. */
    STATE_CHANGE,
    HEADERS_SENT,
    UPGRADE,
    /** An operator's task runs on one of Reactor's schedulers. */
    SCHEDULED,

    SET_REQUEST_HANDLER,
    GET_REQUEST_HANDLER,
    /** In Vert.x 4, a way to take requests without setting a request handler. */
    GET_REQUEST_STREAM,
    /**
     * The handler for the body's end, or the close handler. The plain end handler does not hear of
     * a file that Vert.x 4 has sent, nor of an HTTP/2 reset since 5.1.
     */
    SET_END_HANDLER,
    /** In Vert.x 4 the application closes or resets an HTTP/1 response, and no handler hears. */
    CLOSE_RESPONSE,
    SET_HEADERS_END_HANDLER,
    /** A framework on Vert.x runs a request's handler, on a worker thread if that blocks. */
    RUN_HANDLER
  }

  /** The operators that move a subscription to another thread, under their publishers' names. */
  private static final String[] SCHEDULED = {
    "FluxSubscribeOnCallable$CallableSubscribeOnSubscription",
    "FluxSubscribeOnValue$ScheduledScalar",
    "FluxSubscribeOn$SubscribeOnSubscriber",
    "MonoSubscribeOn$SubscribeOnSubscriber",
    "FluxPublishOn$PublishOnSubscriber",
    "FluxPublishOn$PublishOnConditionalSubscriber",
    "MonoPublishOn$PublishOnSubscriber"
  };

  private EventLoopHooks() {}

  static List<Client> servers() {
    return Arrays.asList(reactorNetty(), reactorSchedulers(), vertx());
  }

  private static Client reactorNetty() {
    String server = "reactor/netty/http/server/";
    String operations = server + "HttpServerOperations";
    return new Client(
        "io.seawall.inbound.reactor.ReactorServerAdapter",
        "reactor.netty.http.server.HttpServer",
        Arrays.asList(
            Hook.around(
                    "reactor/netty/ConnectionObserver",
                    "onStateChange",
                    "(Lreactor/netty/Connection;Lreactor/netty/ConnectionObserver$State;)V",
                    Operation.STATE_CHANGE)
                .withPrologueIn(server + "HttpServer$HttpServerHandle"),
            Hook.notice(operations, "afterMarkSentHeaders", "()V", Operation.HEADERS_SENT),
            Hook.notice(
                operations,
                "sendWebsocket",
                "(Ljava/util/function/BiFunction;L"
                    + server
                    + "WebsocketServerSpec;)Lreactor/core/publisher/Mono;",
                Operation.UPGRADE)));
  }

  private static Client reactorSchedulers() {
    List<Hook> hooks = new ArrayList<>();
    for (String operator : SCHEDULED) {
      String type = "reactor/core/publisher/" + operator;
      hooks.add(
          Hook.around(type, "run", "()V", Operation.SCHEDULED)
              .withPrologueIn(type)
              .asProtected()
              .onlyWithDeadlines());
    }
    return new Client(
        "io.seawall.inbound.reactor.SchedulerAdapter", "reactor.core.Scannable", hooks);
  }

  private static Client vertx() {
    String http = "io/vertx/core/http/";
    String server = http + "HttpServer";
    String response = http + "HttpServerResponse";
    String takesHandler = "(Lio/vertx/core/Handler;)L";
    String[] servers = {
      http + "impl/HttpServerImpl",
      http + "impl/tcp/TcpHttpServer",
      http + "impl/quic/QuicHttpServer"
    };
    String[] responses = {
      http + "impl/Http1xServerResponse",
      http + "impl/Http2ServerResponse",
      http + "impl/HttpServerResponseImpl",
      http + "impl/http1x/Http1xServerResponse",
      http + "impl/http1/Http1ServerResponse"
    };
    String restEasy = "org/jboss/resteasy/reactive/common/core/AbstractResteasyReactiveContext";
    return new Client(
        "io.seawall.inbound.vertx.VertxAdapter",
        "io.vertx.core.Vertx",
        Arrays.asList(
            Hook.around(
                    server,
                    "requestHandler",
                    takesHandler + server + ";",
                    Operation.SET_REQUEST_HANDLER)
                .withPrologueIn(servers),
            Hook.around(
                    server,
                    "requestHandler",
                    "()Lio/vertx/core/Handler;",
                    Operation.GET_REQUEST_HANDLER)
                .withPrologueIn(servers),
            Hook.notice(
                http + "impl/HttpServerImpl",
                "requestStream",
                "()Lio/vertx/core/streams/ReadStream;",
                Operation.GET_REQUEST_STREAM),
            Hook.around(
                    response,
                    "bodyEndHandler",
                    takesHandler + response + ";",
                    Operation.SET_END_HANDLER)
                .withPrologueIn(responses),
            Hook.around(
                    response,
                    "closeHandler",
                    takesHandler + response + ";",
                    Operation.SET_END_HANDLER)
                .withPrologueIn(responses),
            Hook.notice(
                http + "impl/Http1xServerResponse", "close", "()V", Operation.CLOSE_RESPONSE),
            Hook.around(
                    response,
                    "headersEndHandler",
                    takesHandler + response + ";",
                    Operation.SET_HEADERS_END_HANDLER)
                .withPrologueIn(responses),
            Hook.around(
                    "io/vertx/core/Handler",
                    "handle",
                    "(Ljava/lang/Object;)V",
                    Operation.RUN_HANDLER)
                .atSitesOf("io/vertx/core/Handler")
                .onlyWithin("io/vertx/ext/web/impl/BlockingHandlerDecorator"),
            Hook.around(restEasy, "run", "()V", Operation.RUN_HANDLER).withPrologueIn(restEasy)));
  }
}
