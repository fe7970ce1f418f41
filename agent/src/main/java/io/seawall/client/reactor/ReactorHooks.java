package io.seawall.client.reactor;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where Reactor Netty's HTTP client is hooked, and Spring's WebClient and Gateway on top of it. */
public final class ReactorHooks {
  public static final String NAME = "Reactor Netty";

  private static final String ADAPTERS = "io.seawall.client.reactor.adapter.";
  private static final String HTTP = "reactor/netty/http/client/";
  private static final String WEB = "org/springframework/web/reactive/function/client/";
  private static final String MONO = "Lreactor/core/publisher/Mono;";
  private static final String FLUX = "Lreactor/core/publisher/Flux;";
  private static final String BYTES = "Lreactor/netty/ByteBufFlux;";
  private static final String RECEIVER = "(Ljava/util/function/BiFunction;)";

  /** Public, since the adapters are in another class loader. */
  public enum Operation {
    ASSEMBLE,
    SUBSCRIBE,
    OPEN_CHANNEL,
    RECEIVE_BODY,
    PROXY,
    USE_OTHER_CONNECTOR
  }

  private ReactorHooks() {}

  /** WebClient has an adapter of its own, since it may be there without Reactor Netty. */
  public static List<Client> clients() {
    return Arrays.asList(reactorNetty(), webClient());
  }

  private static Client reactorNetty() {
    String connect = HTTP + "HttpClientConnect$MonoHttpConnect";
    String gateway = "org/springframework/cloud/gateway/filter/";
    List<Hook> hooks = new ArrayList<>();
    hooks.add(
        Hook.around(connect, "subscribe", "(Lreactor/core/CoreSubscriber;)V", Operation.SUBSCRIBE)
            .withPrologueIn(connect)
            .asProtected());
    hooks.add(
        Hook.notice(
            HTTP + "HttpClientConfig$HttpClientChannelInitializer",
            "onChannelInit",
            "(Lreactor/netty/ConnectionObserver;Lio/netty/channel/Channel;Ljava/net/SocketAddress;)V",
            Operation.OPEN_CHANNEL));
    // The owner keeps servers and TCP clients, which inherit the method too, from being diverted.
    hooks.add(
        Hook.around(
                HTTP + "HttpClientOperations", "receiveObject", "()" + FLUX, Operation.RECEIVE_BODY)
            .withPrologueIn("reactor/netty/channel/ChannelOperations")
            .asProtected());
    // This filter is outside those of a route, and it also copies the response's body.
    hooks.add(
        Hook.around(
                gateway + "NettyWriteResponseFilter",
                "filter",
                "(Lorg/springframework/web/server/ServerWebExchange;L"
                    + gateway
                    + "GatewayFilterChain;)"
                    + MONO,
                Operation.PROXY)
            .withPrologueIn(gateway + "NettyWriteResponseFilter")
            .asProtected());
    addAssembly(
        hooks,
        HTTP + "HttpClient$ResponseReceiver",
        HTTP + "HttpClientFinalizer",
        "response()" + MONO,
        "response" + RECEIVER + FLUX,
        "responseConnection" + RECEIVER + FLUX,
        "responseSingle" + RECEIVER + MONO,
        "responseContent()" + BYTES);
    addAssembly(
        hooks,
        HTTP + "HttpClient$WebsocketReceiver",
        HTTP + "WebsocketFinalizer",
        "connect()" + MONO,
        "handle" + RECEIVER + FLUX,
        "receive()" + BYTES);
    return new Client(ADAPTERS + "ReactorAdapter", "reactor.netty.http.client.HttpClient", hooks)
        .named(NAME, "1.0", "1.4")
        .knownBy("reactor", "/netty/http/client/HttpClientConnect")
        .calledThrough(
            new Api(
                NAME,
                "get|head|post|put|patch|delete|options|request|websocket",
                HTTP,
                "HttpClient"),
            new Api(
                "WebClient", "get|head|post|put|patch|delete|options|method", WEB, "WebClient"));
  }

  private static Client webClient() {
    List<Hook> hooks = new ArrayList<>();
    String handler = "(Ljava/util/function/Function;)";
    addAssembly(
        hooks,
        WEB + "WebClient$RequestHeadersSpec",
        WEB + "DefaultWebClient$DefaultRequestBodyUriSpec",
        "exchange()" + MONO,
        "exchangeToMono" + handler + MONO,
        "exchangeToFlux" + handler + FLUX);
    String spec = WEB + "WebClient$ResponseSpec";
    String defaultSpec = WEB + "DefaultWebClient$DefaultResponseSpec";
    addAssembly(
        hooks,
        spec,
        defaultSpec,
        "toBodilessEntity()" + MONO,
        "toEntityFlux(Lorg/springframework/web/reactive/function/BodyExtractor;)" + MONO);
    for (String type :
        Arrays.asList(
            "(Ljava/lang/Class;)", "(Lorg/springframework/core/ParameterizedTypeReference;)")) {
      addAssembly(
          hooks,
          spec,
          defaultSpec,
          "bodyToMono" + type + MONO,
          "bodyToFlux" + type + FLUX,
          "toEntity" + type + MONO,
          "toEntityList" + type + MONO,
          "toEntityFlux" + type + MONO);
    }
    for (String connector : Arrays.asList("Jdk", "HttpComponents")) {
      hooks.add(
          Hook.notice(
              "org/springframework/http/client/reactive/" + connector + "ClientHttpConnector",
              "connect",
              "(Lorg/springframework/http/HttpMethod;Ljava/net/URI;Ljava/util/function/Function;)"
                  + MONO,
              Operation.USE_OTHER_CONNECTOR));
    }
    return new Client(ADAPTERS + "WebClientAdapter", "reactor.core.publisher.Mono", hooks);
  }

  /** Each method, given as its name and descriptor, returns a call that is yet to be subscribed. */
  private static void addAssembly(
      List<Hook> hooks, String owner, String implementation, String... methods) {
    for (String method : methods) {
      int nameEnd = method.indexOf('(');
      hooks.add(
          Hook.around(
                  owner,
                  method.substring(0, nameEnd),
                  method.substring(nameEnd),
                  Operation.ASSEMBLE)
              .withPrologueIn(implementation));
    }
  }
}
