package io.seawall.client.apache;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;
import java.util.List;

/** Where the classic clients of Apache HttpClient 4.3 to 5 are hooked. */
public final class ApacheHooks {
  public static final String OLDEST_VERSION = "4.3";

  private static final String PACKAGE = "io.seawall.client.apache.";
  private static final String V4 = "org/apache/http/";
  private static final String CLIENT5 = "org/apache/hc/client5/http/impl/classic/";
  private static final String CORE5 = "org/apache/hc/core5/";
  private static final String OBJECT = "java/lang/Object";

  /** Public, since the adapters are in other class loaders. */
  public enum Operation {
    DO_EXECUTE,
    EXECUTE_CHAIN,
    CLOSE_RESPONSE,
    DIRECT,
    SET_ABORT,
    ROUTE,
    LEASE,
    CONNECT,
    EXCHANGE,
    TRANSMIT,
    WRITE_BODY,
    SHUT_DOWN,
    PAUSE
  }

  private ApacheHooks() {}

  /** HttpCore is a library of its own, which also serves applications that have no HttpClient. */
  public static List<Client> clients() {
    String wire = PACKAGE + "wire.WireAdapter";
    return Arrays.asList(
        version4(),
        new Client(wire, "org.apache.http.client.HttpClient", connections4()),
        new Client(wire, "org.apache.http.HttpEntity", core4()),
        version5(),
        new Client(wire, "org.apache.hc.client5.http.classic.HttpClient", connections5()),
        new Client(wire, "org.apache.hc.core5.http.HttpEntity", core5()));
  }

  private static Client version4() {
    return new Client(PACKAGE + "v4.Adapter4", "org.apache.http.client.HttpClient", client4())
        .named("Apache HttpClient", "4.5")
        .since(OLDEST_VERSION)
        .onBlockingSockets()
        .knownBy("org/apache/http", "/impl/execchain/MainClientExec")
        .knownBy("org/apache/http", "/impl/client/DefaultRequestDirector")
        .calledThrough(
            new Api(
                "Apache HttpClient 4",
                "execute",
                V4,
                "client/HttpClient",
                "impl/client/CloseableHttpClient",
                "impl/client/DefaultHttpClient",
                "client/fluent/Request"));
  }

  private static Client version5() {
    return new Client(
            PACKAGE + "v5.Adapter5", "org.apache.hc.client5.http.classic.HttpClient", client5())
        .named("Apache HttpClient", "5.1", "5.6")
        .onBlockingSockets()
        .knownBy("org/apache/hc/client5/http", "/impl/classic/MainClientExec")
        .calledThrough(
            new Api(
                "Apache HttpClient 5",
                "execute|executeOpen",
                "org/apache/hc/client5/http/",
                "classic/HttpClient",
                "impl/classic/CloseableHttpClient",
                "fluent/Request"));
  }

  private static List<Hook> client4() {
    String response = V4 + "client/methods/CloseableHttpResponse";
    return Arrays.asList(
        Hook.around(
                V4 + "impl/execchain/ClientExecChain",
                "execute",
                method(
                    response,
                    V4 + "conn/routing/HttpRoute",
                    V4 + "client/methods/HttpRequestWrapper",
                    V4 + "client/protocol/HttpClientContext",
                    V4 + "client/methods/HttpExecutionAware"),
                Operation.EXECUTE_CHAIN)
            .atSitesOf(
                V4 + "impl/execchain/ClientExecChain", V4 + "impl/execchain/MinimalClientExec")
            .onlyWithin(
                V4 + "impl/client/InternalHttpClient", V4 + "impl/client/MinimalHttpClient"),
        doExecute(
            V4 + "impl/client/CloseableHttpClient",
            method(response, V4 + "HttpHost", V4 + "HttpRequest", V4 + "protocol/HttpContext")),
        Hook.notice(
            V4 + "impl/execchain/HttpResponseProxy", "close", "()V", Operation.CLOSE_RESPONSE),
        Hook.around(
                V4 + "client/ServiceUnavailableRetryStrategy",
                "getRetryInterval",
                "()J",
                Operation.PAUSE)
            .atSitesOf(V4 + "client/ServiceUnavailableRetryStrategy")
            .onlyWithin(V4 + "impl/execchain/ServiceUnavailableRetryExec"));
  }

  /** The director is the engine of {@code DefaultHttpClient}, also in the versions before 4.3. */
  private static List<Hook> connections4() {
    String[] engines = {
      V4 + "impl/execchain/MainClientExec", V4 + "impl/execchain/MinimalClientExec"
    };
    String director = V4 + "impl/client/DefaultRequestDirector";
    String manager = V4 + "conn/HttpClientConnectionManager";
    String abortable = V4 + "client/methods/AbortableHttpRequest";
    String managed = V4 + "conn/ManagedClientConnection";
    String lease = V4 + "conn/ConnectionRequest";
    String oldLease = V4 + "conn/ClientConnectionRequest";
    String connection = V4 + "HttpClientConnection";
    String route = V4 + "conn/routing/HttpRoute";
    String context = V4 + "protocol/HttpContext";
    String params = V4 + "params/HttpParams";
    String waits = "(JLjava/util/concurrent/TimeUnit;)L";
    return Arrays.asList(
        calls(manager, "requestConnection", method(lease, route, OBJECT), Operation.ROUTE, engines),
        shutsDown(V4 + "impl/conn/PoolingHttpClientConnectionManager", "shutdown", "()V"),
        shutsDown(V4 + "impl/conn/PoolingClientConnectionManager", "shutdown", "()V"),
        calls(lease, "get", waits + connection + ";", Operation.LEASE, engines),
        calls(
            manager,
            "connect",
            "(L" + connection + ";L" + route + ";IL" + context + ";)V",
            Operation.CONNECT,
            engines),
        calls(manager, "upgrade", action(connection, route, context), Operation.CONNECT, engines),
        Hook.notice(
            director,
            "execute",
            method(V4 + "HttpResponse", V4 + "HttpHost", V4 + "HttpRequest", context),
            Operation.DIRECT),
        calls(
            V4 + "conn/ClientConnectionManager",
            "requestConnection",
            method(oldLease, route, OBJECT),
            Operation.ROUTE,
            director),
        calls(oldLease, "getConnection", waits + managed + ";", Operation.LEASE, director),
        calls(managed, "open", action(route, context, params), Operation.CONNECT, director),
        calls(managed, "layerProtocol", action(context, params), Operation.CONNECT, director),
        calls(abortable, "setConnectionRequest", action(oldLease), Operation.SET_ABORT, director),
        calls(
            abortable,
            "setReleaseTrigger",
            action(V4 + "conn/ConnectionReleaseTrigger"),
            Operation.SET_ABORT,
            director));
  }

  private static List<Hook> connections5() {
    String http = "org/apache/hc/client5/http/";
    String runtime = CLIENT5 + "InternalExecRuntime";
    String manager = http + "io/HttpClientConnectionManager";
    String endpoint = http + "io/ConnectionEndpoint";
    String context = CORE5 + "http/protocol/HttpContext";
    String timeout = CORE5 + "util/Timeout";
    String lease = http + "io/LeaseRequest";
    return Arrays.asList(
        calls(
            manager,
            "lease",
            method(lease, "java/lang/String", http + "HttpRoute", timeout, OBJECT),
            Operation.ROUTE,
            runtime),
        shutsDown(
            http + "impl/io/PoolingHttpClientConnectionManager",
            "close",
            action(CORE5 + "io/CloseMode")),
        calls(lease, "get", method(endpoint, timeout), Operation.LEASE, runtime),
        calls(
            manager,
            "connect",
            action(endpoint, CORE5 + "util/TimeValue", context),
            Operation.CONNECT,
            runtime),
        calls(manager, "upgrade", action(endpoint, context), Operation.CONNECT, runtime));
  }

  private static List<Hook> core4() {
    String connection = V4 + "impl/DefaultBHttpClientConnection";
    String request = V4 + "HttpRequest";
    return Arrays.asList(
        sendsHead(connection, request),
        sendsHead(V4 + "impl/AbstractHttpClientConnection", request),
        executes(
            V4 + "protocol/HttpRequestExecutor",
            method(
                V4 + "HttpResponse",
                request,
                V4 + "HttpClientConnection",
                V4 + "protocol/HttpContext")),
        writeTo(V4 + "HttpEntity").onlyWithin(connection, V4 + "impl/entity/EntitySerializer"));
  }

  private static List<Hook> client5() {
    String response = CLIENT5 + "CloseableHttpResponse";
    return Arrays.asList(
        doExecute(
            CLIENT5 + "CloseableHttpClient",
            method(
                response,
                CORE5 + "http/HttpHost",
                CORE5 + "http/ClassicHttpRequest",
                CORE5 + "http/protocol/HttpContext")),
        calls(
                CLIENT5 + "ExecChainElement",
                "execute",
                method(
                    CORE5 + "http/ClassicHttpResponse",
                    CORE5 + "http/ClassicHttpRequest",
                    "org/apache/hc/client5/http/classic/ExecChain$Scope"),
                Operation.EXECUTE_CHAIN,
                CLIENT5 + "InternalHttpClient")
            .asProtected(),
        Hook.notice(response, "close", "(L" + CORE5 + "io/CloseMode;)V", Operation.CLOSE_RESPONSE));
  }

  private static List<Hook> core5() {
    String connection = CORE5 + "http/impl/io/DefaultBHttpClientConnection";
    String request = CORE5 + "http/ClassicHttpRequest";
    return Arrays.asList(
        sendsHead(connection, request),
        executes(
            CORE5 + "http/impl/io/HttpRequestExecutor",
            method(
                CORE5 + "http/ClassicHttpResponse",
                request,
                CORE5 + "http/io/HttpClientConnection",
                CORE5 + "http/io/HttpResponseInformationCallback",
                CORE5 + "http/protocol/HttpContext")),
        writeTo(CORE5 + "http/HttpEntity").onlyWithin(connection),
        Hook.around(CORE5 + "util/TimeValue", "sleep", "()V", Operation.PAUSE)
            .atSitesOf(CORE5 + "util/TimeValue")
            .onlyWithin(CLIENT5 + "HttpRequestRetryExec"));
  }

  /** Every public way to make a call leads here, and a response handler runs after it. */
  private static Hook doExecute(String client, String descriptor) {
    return Hook.around(client, "doExecute", descriptor, Operation.DO_EXECUTE)
        .asProtected()
        .atSitesOf(client)
        .onlyWithin(client);
  }

  /** The call sites catch a subclass that overrides it. */
  private static Hook executes(String executor, String descriptor) {
    return Hook.around(executor, "execute", descriptor, Operation.EXCHANGE)
        .atSitesOf(executor)
        .withPrologueIn(executor);
  }

  /** Beside the executor's hook, since an application may replace either of the two. */
  private static Hook sendsHead(String connection, String request) {
    return Hook.notice(connection, "sendRequestHeader", "(L" + request + ";)V", Operation.TRANSMIT);
  }

  private static Hook shutsDown(String pool, String name, String descriptor) {
    return Hook.notice(pool, name, descriptor, Operation.SHUT_DOWN);
  }

  private static Hook writeTo(String entity) {
    return Hook.around(entity, "writeTo", "(Ljava/io/OutputStream;)V", Operation.WRITE_BODY)
        .atSitesOf(entity);
  }

  private static Hook calls(
      String type, String name, String descriptor, Operation operation, String... callers) {
    return Hook.around(type, name, descriptor, operation).atSitesOf(type).onlyWithin(callers);
  }

  private static String action(String... parameters) {
    return "(L" + String.join(";L", parameters) + ";)V";
  }

  private static String method(String result, String... parameters) {
    return "(L" + String.join(";L", parameters) + ";)L" + result + ";";
  }
}
