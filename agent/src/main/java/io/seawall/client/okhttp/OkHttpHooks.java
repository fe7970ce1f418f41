package io.seawall.client.okhttp;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where OkHttp 3.12 to 5 is hooked. */
public final class OkHttpHooks {
  public static final String OLDEST_VERSION = "3.12";

  private static final String CALL = "okhttp3/Call";
  private static final String DISPATCHER = "okhttp3/Dispatcher";
  private static final String BODY = "okhttp3/RequestBody";
  private static final String CHAIN = "okhttp3/Interceptor$Chain";
  private static final String ADDS_HEADERS = "okhttp3/internal/http/BridgeInterceptor";
  private static final String RUNS_INTERCEPTORS = "okhttp3/internal/http/RealInterceptorChain";
  private static final String INTERCEPTOR = "okhttp3/Interceptor";
  private static final String TRANSMITS = "okhttp3/internal/http/CallServerInterceptor";
  private static final String PLAN = "okhttp3/internal/connection/RoutePlanner$Plan";
  private static final String RACES = "okhttp3/internal/connection/FastFallbackExchangeFinder";
  private static final String[] REAL_CALLS = {
    "okhttp3/RealCall", "okhttp3/internal/connection/RealCall"
  };

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    EXECUTE,
    ENQUEUE,
    CANCEL,
    CANCEL_ALL,
    IS_CANCELED,
    IS_EXECUTED,
    LIST_QUEUED,
    COUNT_QUEUED,
    SET_IDLE_CALLBACK,
    GET_IDLE_CALLBACK,
    ADD_HEADERS,
    INTERCEPT,
    PLAN_CONNECT,
    RACE_CONNECT,
    WRITE_BODY
  }

  private OkHttpHooks() {}

  public static Client client() {
    String intercept = "(Lokhttp3/Interceptor$Chain;)Lokhttp3/Response;";
    return new Client(
            "io.seawall.client.okhttp.adapter.OkHttpAdapter",
            "okhttp3.OkHttpClient",
            Arrays.asList(
                onCall("execute", "()Lokhttp3/Response;", Operation.EXECUTE)
                    .withPrologueIn(REAL_CALLS),
                onCall("enqueue", "(Lokhttp3/Callback;)V", Operation.ENQUEUE)
                    .withPrologueIn(REAL_CALLS),
                onCall("cancel", "()V", Operation.CANCEL).withPrologueIn(REAL_CALLS),
                Hook.notice(DISPATCHER, "cancelAll", "()V", Operation.CANCEL_ALL),
                // Applications cancel by tag through this list, and wait for the count to be zero.
                onDispatcher("queuedCalls", "()Ljava/util/List;", Operation.LIST_QUEUED),
                onDispatcher("queuedCallsCount", "()I", Operation.COUNT_QUEUED),
                onDispatcher(
                    "setIdleCallback", "(Ljava/lang/Runnable;)V", Operation.SET_IDLE_CALLBACK),
                onDispatcher(
                    "getIdleCallback", "()Ljava/lang/Runnable;", Operation.GET_IDLE_CALLBACK),
                onCall("isExecuted", "()Z", Operation.IS_EXECUTED),
                // No prologue: OkHttp itself must see our cancel.
                onCall("isCanceled", "()Z", Operation.IS_CANCELED),
                Hook.around(
                        CHAIN,
                        "proceed",
                        "(Lokhttp3/Request;)Lokhttp3/Response;",
                        Operation.ADD_HEADERS)
                    .atSitesOf(CHAIN)
                    .onlyWithin(ADDS_HEADERS),
                // Shows where the call is: in the application's interceptors, or on the network.
                Hook.around(INTERCEPTOR, "intercept", intercept, Operation.INTERCEPT)
                    .atSitesOf(INTERCEPTOR)
                    .onlyWithin(RUNS_INTERCEPTORS),
                // OkHttp 5 plans a connect on the call's thread, and makes it on another.
                Hook.around(PLAN, "isReady", "()Z", Operation.PLAN_CONNECT)
                    .atSitesOf(PLAN)
                    .onlyWithin(RACES),
                Hook.around(
                        PLAN,
                        "connectTcp",
                        "()Lokhttp3/internal/connection/RoutePlanner$ConnectResult;",
                        Operation.RACE_CONNECT)
                    .atSitesOf(PLAN)
                    .onlyWithin(RACES + "$launchTcpConnect$1"),
                Hook.around(BODY, "writeTo", "(Lokio/BufferedSink;)V", Operation.WRITE_BODY)
                    .atSitesOf(BODY)
                    .onlyWithin(TRANSMITS)))
        .named("OkHttp", "3.12", "4.12", "5.5")
        .since(OLDEST_VERSION)
        .onBlockingSockets()
        .inPackages("okhttp3", "okio")
        .knownBy("okhttp3", "/internal/http/CallServerInterceptor")
        // The engine before 3.4.
        .knownBy("okhttp3", "/internal/http/HttpEngine")
        .calledThrough(new Api("OkHttp", "execute|enqueue", "", CALL));
  }

  private static Hook onDispatcher(String name, String descriptor, Operation operation) {
    return Hook.around(DISPATCHER, name, descriptor, operation).withPrologueIn(DISPATCHER);
  }

  private static Hook onCall(String name, String descriptor, Operation operation) {
    return Hook.around(CALL, name, descriptor, operation).atSitesOf(CALL);
  }
}
