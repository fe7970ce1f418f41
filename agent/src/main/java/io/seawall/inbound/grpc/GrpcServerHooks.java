package io.seawall.inbound.grpc;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where gRPC's server is hooked, whatever its transport, and the context that its calls run in. */
public final class GrpcServerHooks {
  private static final String DEFINITION = "io/grpc/ServerMethodDefinition";
  private static final String CONTEXT = "io/grpc/Context";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    WRAP_HANDLER,
    FORK
  }

  private GrpcServerHooks() {}

  public static Client server() {
    return new Client(
        "io.seawall.inbound.grpc.adapter.GrpcServerAdapter",
        "io.grpc.Context",
        Arrays.asList(
            // The server does this for each call, after it has applied its interceptors. Unlike one
            // more interceptor, it also reaches a server that was built before the agent came.
            Hook.around(
                    DEFINITION,
                    "withServerCallHandler",
                    "(Lio/grpc/ServerCallHandler;)L" + DEFINITION + ";",
                    Operation.WRAP_HANDLER)
                .atSitesOf(DEFINITION)
                .onlyWithin("io/grpc/internal/ServerImpl$ServerTransportListenerImpl"),
            Hook.around(CONTEXT, "fork", "()L" + CONTEXT + ";", Operation.FORK)
                .withPrologueIn(CONTEXT)
                .onlyWithDeadlines()));
  }
}
