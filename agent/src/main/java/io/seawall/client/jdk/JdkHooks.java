package io.seawall.client.jdk;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where the JDK's HttpClient is hooked. */
public final class JdkHooks {
  static final String IMPLEMENTATION = "jdk.internal.net.http.HttpClientFacade";

  private static final String CLIENT = "java/net/http/HttpClient";
  private static final String INTERNAL = "jdk/internal/net/http/";
  private static final String EXCHANGE = INTERNAL + "MultiExchange";
  private static final String REQUEST_AND_HANDLER =
      "(Ljava/net/http/HttpRequest;Ljava/net/http/HttpResponse$BodyHandler;";
  private static final String PUSH_HANDLER = "Ljava/net/http/HttpResponse$PushPromiseHandler;";
  private static final String TO_FUTURE = ")Ljava/util/concurrent/CompletableFuture;";

  enum Operation {
    SEND,
    SEND_ASYNC,
    START_EXCHANGE,
    START_REQUEST,
    SEND_REQUEST,
    CONNECT,
    CHECK_RESPONSE,
    SHUTDOWN,
    SHUTDOWN_NOW
  }

  private JdkHooks() {}

  public static Client client() {
    return new Client(
            "io.seawall.client.jdk.JdkAdapter",
            "java.net.http.HttpClient",
            Arrays.asList(
                hook("send", ")Ljava/net/http/HttpResponse;", Operation.SEND),
                hook("sendAsync", TO_FUTURE, Operation.SEND_ASYNC),
                hook("sendAsync", PUSH_HANDLER + TO_FUTURE, Operation.SEND_ASYNC),
                // Since Java 21. The client's close() calls them too.
                onClient("shutdown", Operation.SHUTDOWN),
                onClient("shutdownNow", Operation.SHUTDOWN_NOW),
                // Once for the first request, and for each redirect and login.
                Hook.notice(
                    EXCHANGE,
                    "requestFilters",
                    "(L" + INTERNAL + "HttpRequestImpl;)V",
                    Operation.START_REQUEST),
                // It looks up the name and begins the connect before it returns.
                within("Exchange", "responseAsync", "(", Operation.SEND_REQUEST),
                within(
                    "PlainHttpConnection",
                    "connectAsync",
                    "(L" + INTERNAL + "Exchange;",
                    Operation.CONNECT),
                Hook.notice(
                    EXCHANGE,
                    "responseFilters",
                    "(L" + INTERNAL + "Response;)L" + INTERNAL + "HttpRequestImpl;",
                    Operation.CHECK_RESPONSE),
                Hook.notice(
                    EXCHANGE,
                    "responseAsync",
                    "(Ljava/util/concurrent/Executor;" + TO_FUTURE,
                    Operation.START_EXCHANGE)))
        .named("JDK HttpClient")
        .calledThrough(new Api("JDK HttpClient", "send|sendAsync", "", CLIENT));
  }

  private static Hook within(String type, String name, String parameters, Operation operation) {
    return Hook.around(INTERNAL + type, name, parameters + TO_FUTURE, operation)
        .asProtected()
        .withPrologueIn(INTERNAL + type);
  }

  private static Hook onClient(String name, Operation operation) {
    return Hook.around(CLIENT, name, "()V", operation).withPrologueIn(INTERNAL + "HttpClientImpl");
  }

  private static Hook hook(String name, String restOfDescriptor, Operation operation) {
    return Hook.around(CLIENT, name, REQUEST_AND_HANDLER + restOfDescriptor, operation)
        .atSitesOf(CLIENT)
        .withPrologueIn(IMPLEMENTATION.replace('.', '/'));
  }
}
