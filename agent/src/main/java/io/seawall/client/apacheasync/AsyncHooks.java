package io.seawall.client.apacheasync;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import io.seawall.jvm.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where Apache's asynchronous clients are hooked, and the search engines' clients that are built on
 * them.
 */
public final class AsyncHooks {
  public static final String VERSION_4 = "Apache HttpAsyncClient";
  public static final String VERSION_5 = "Apache HttpClient async";
  public static final String OLDEST_4 = "4.1";
  public static final String OLDEST_5 = "5.1";

  private static final String PACKAGE = "io.seawall.client.apacheasync.";
  private static final String V4 = "org/apache/http/";
  private static final String IMPL4 = V4 + "impl/nio/client/";
  private static final String CLIENT5 = "org/apache/hc/client5/http/";
  private static final String IMPL5 = CLIENT5 + "impl/async/";
  private static final String CORE5 = "org/apache/hc/core5/";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String FUTURE = "Ljava/util/concurrent/Future;";
  private static final String ADDRESS = "Ljava/net/SocketAddress;";

  /** Public, since the adapters are in other class loaders. */
  public enum Operation {
    START,
    EXECUTE,
    PREPARE,
    LEASE,
    SERVE_LEASE,
    LOOK_UP,
    CONNECT,
    REQUEST,
    RESPONSE,
    CLOSE,
    NEXT_NODE,
    NODE_FAILS,
    MARK_DEAD,
    TELL_DEAD
  }

  private AsyncHooks() {}

  public static List<Client> clients() {
    return Arrays.asList(version4(), version5(), searchEngines());
  }

  public static void noteTooOld(String client, String oldest) {
    Log.unprotected("calls through " + client + " before " + oldest + " are not protected");
  }

  private static Client version4() {
    return new Client(
            PACKAGE + "v4.Adapter4", "org.apache.http.nio.client.HttpAsyncClient", hooks4())
        .borrowing(
            "io.seawall.client.apache.v4.ContextState", "io.seawall.client.apache.v4.Headers")
        .named(VERSION_4, "4.1")
        .since(OLDEST_4)
        .knownBy("org/apache/http", "/impl/nio/client/CloseableHttpAsyncClientBase")
        .calledThrough(
            new Api(
                "Apache HttpAsyncClient 4",
                "execute",
                V4,
                "nio/client/HttpAsyncClient",
                "impl/nio/client/CloseableHttpAsyncClient"));
  }

  private static Client version5() {
    return new Client(
            PACKAGE + "v5.Adapter5", "org.apache.hc.client5.http.async.HttpAsyncClient", hooks5())
        .borrowing(
            "io.seawall.client.apache.v5.ContextState", "io.seawall.client.apache.v5.Headers")
        .named(VERSION_5, "5.1", "5.6")
        .since(OLDEST_5)
        .knownBy("org/apache/hc/client5/http", "/impl/async/AbstractHttpAsyncClientBase")
        .calledThrough(
            new Api(
                "Apache HttpClient 5 async",
                "execute",
                CLIENT5,
                "async/HttpAsyncClient",
                "impl/async/CloseableHttpAsyncClient"));
  }

  /** Each of these classes has a loop that takes a request from node to node. */
  private static Client searchEngines() {
    String elasticsearch = "org/elasticsearch/client/RestClient";
    String rest5 = "co/elastic/clients/transport/rest5_client/low_level/Rest5Client";
    String openSearch = "org/opensearch/client/RestClient";
    String transport = "org/opensearch/client/transport/httpclient5/ApacheHttpClient5Transport";
    String methods = "performRequest|performRequestAsync";
    String[] clients = {elasticsearch, rest5, openSearch, transport};
    List<Hook> hooks = new ArrayList<>();
    hooks.add(calls("java/util/Iterator", "next", method(OBJECT), Operation.NEXT_NODE, clients));
    hooks.add(
        calls(
            "java/util/concurrent/ConcurrentMap",
            "putIfAbsent",
            method(OBJECT, OBJECT, OBJECT),
            Operation.MARK_DEAD,
            clients));
    addFailure(hooks, elasticsearch, "org/elasticsearch/client/Node");
    addFailure(hooks, rest5, "co/elastic/clients/transport/rest5_client/low_level/Node");
    addFailure(hooks, openSearch, "org/opensearch/client/Node");
    addFailure(hooks, transport, "org/opensearch/client/transport/httpclient5/internal/Node");
    return new Client(PACKAGE + "NodeAdapter", "java.util.Iterator", hooks)
        .named("Elasticsearch and OpenSearch")
        .inPackages("org.elasticsearch.client", "co.elastic.clients", "org.opensearch.client")
        .calledThrough(
            new Api("Elasticsearch", methods, "", elasticsearch, rest5),
            new Api("OpenSearch", methods, "", openSearch, transport));
  }

  /** The client's own method is private, so only its two steps can be stood in for. */
  private static void addFailure(List<Hook> hooks, String client, String node) {
    String descriptor = method("V", type(node));
    hooks.add(Hook.notice(client, "onFailure", descriptor, Operation.NODE_FAILS));
    hooks.add(
        calls(client + "$FailureListener", "onFailure", descriptor, Operation.TELL_DEAD, client)
            .asProtected());
  }

  private static List<Hook> hooks4() {
    String callback = type(V4 + "concurrent/FutureCallback");
    String handler = V4 + "nio/protocol/HttpAsyncClientExchangeHandler";
    String[] handlers = {
      IMPL4 + "DefaultClientExchangeHandlerImpl", IMPL4 + "MinimalClientExchangeHandlerImpl"
    };
    String pool = V4 + "nio/pool/AbstractNIOConnPool";
    return Arrays.asList(
        Hook.around(
                V4 + "nio/client/HttpAsyncClient",
                "execute",
                method(
                    FUTURE,
                    type(V4 + "nio/protocol/HttpAsyncRequestProducer"),
                    type(V4 + "nio/protocol/HttpAsyncResponseConsumer"),
                    type(V4 + "protocol/HttpContext"),
                    callback),
                Operation.EXECUTE)
            .withPrologueIn(IMPL4 + "InternalHttpAsyncClient", IMPL4 + "MinimalHttpAsyncClient"),
        prepares(IMPL4 + "AbstractClientExchangeHandler"),
        prepares(handlers[0]),
        calls(
            V4 + "nio/conn/NHttpClientConnectionManager",
            "requestConnection",
            method(
                FUTURE,
                type(V4 + "conn/routing/HttpRoute"),
                OBJECT,
                "JJLjava/util/concurrent/TimeUnit;",
                callback),
            Operation.LEASE,
            IMPL4 + "AbstractClientExchangeHandler"),
        Hook.notice(
            pool,
            "processPendingRequest",
            method("Z", type(V4 + "nio/pool/LeaseRequest")),
            Operation.SERVE_LEASE),
        calls(
            V4 + "nio/pool/SocketAddressResolver",
            "resolveRemoteAddress",
            method(ADDRESS, OBJECT),
            Operation.LOOK_UP,
            pool),
        calls(
            V4 + "nio/reactor/ConnectingIOReactor",
            "connect",
            method(
                type(V4 + "nio/reactor/SessionRequest"),
                ADDRESS,
                ADDRESS,
                OBJECT,
                type(V4 + "nio/reactor/SessionRequestCallback")),
            Operation.CONNECT,
            pool),
        Hook.around(handler, "generateRequest", method(type(V4 + "HttpRequest")), Operation.REQUEST)
            .withPrologueIn(handlers),
        Hook.around(
                handler,
                "responseReceived",
                method("V", type(V4 + "HttpResponse")),
                Operation.RESPONSE)
            .withPrologueIn(handlers),
        Hook.around(IMPL4 + "CloseableHttpAsyncClient", "close", "()V", Operation.CLOSE)
            .withPrologueIn(IMPL4 + "CloseableHttpAsyncClientBase"));
  }

  /**
   * The hook on {@code execute} stands aside until another one begins. With this one it sees a
   * request that an interceptor makes through the same client. The owner differs by version.
   */
  private static Hook prepares(String handler) {
    return calls(
            handler,
            "start",
            "()V",
            Operation.PREPARE,
            IMPL4 + "CloseableHttpAsyncClientBase",
            IMPL4 + "InternalHttpAsyncClient")
        .asProtected();
  }

  private static List<Hook> hooks5() {
    String client = IMPL5 + "AbstractHttpAsyncClientBase";
    String start =
        type(CORE5 + "http/HttpRequest")
            + type(CORE5 + "http/nio/AsyncEntityProducer")
            + type(CLIENT5 + "async/AsyncExecChain$Scope");
    String end = type(CLIENT5 + "async/AsyncExecCallback");
    return Arrays.asList(
        entersChain(method("V", start, end)),
        entersChain(method("V", start, type(CLIENT5 + "async/AsyncExecChain"), end)),
        calls(
            CLIENT5 + "nio/AsyncClientConnectionManager",
            "connect",
            method(
                FUTURE,
                type(CLIENT5 + "nio/AsyncConnectionEndpoint"),
                type(CORE5 + "reactor/ConnectionInitiator"),
                type(CORE5 + "util/Timeout"),
                OBJECT,
                type(CORE5 + "http/protocol/HttpContext"),
                type(CORE5 + "concurrent/FutureCallback")),
            Operation.CONNECT,
            IMPL5 + "InternalHttpAsyncExecRuntime"),
        Hook.notice(client, "start", "()V", Operation.START),
        // For a client that was started before the agent was attached.
        Hook.notice(
                IMPL5 + "AbstractMinimalHttpAsyncClientBase",
                "execute",
                method(
                    type(CORE5 + "concurrent/Cancellable"),
                    type(CORE5 + "http/nio/AsyncClientExchangeHandler"),
                    type(CORE5 + "http/nio/HandlerFactory"),
                    type(CORE5 + "http/protocol/HttpContext")),
                Operation.START)
            .withPrologueIn(IMPL5 + "MinimalHttpAsyncClient", IMPL5 + "MinimalH2AsyncClient"),
        Hook.around(
                IMPL5 + "CloseableHttpAsyncClient",
                "close",
                method("V", type(CORE5 + "io/CloseMode")),
                Operation.CLOSE)
            .withPrologueIn(client));
  }

  /**
   * Here the request and its route are known, and the client still looks after the application's
   * future, producer and consumer. Later versions have one more parameter.
   */
  private static Hook entersChain(String descriptor) {
    String client = IMPL5 + "InternalAbstractHttpAsyncClient";
    return calls(client, "executeImmediate", descriptor, Operation.EXECUTE, client, client + "$1")
        .asProtected();
  }

  private static Hook calls(
      String owner, String name, String descriptor, Operation operation, String... callers) {
    return Hook.around(owner, name, descriptor, operation).atSitesOf(owner).onlyWithin(callers);
  }

  private static String type(String name) {
    return "L" + name + ";";
  }

  private static String method(String result, String... parameters) {
    return "(" + String.join("", parameters) + ")" + result;
  }
}
