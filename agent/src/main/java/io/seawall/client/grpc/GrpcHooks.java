package io.seawall.client.grpc;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where gRPC's client is hooked, whatever its transport. */
public final class GrpcHooks {
  private static final String MANAGED = "io/grpc/internal/ManagedChannelImpl";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    NEW_CALL,
    SHUTDOWN
  }

  private GrpcHooks() {}

  public static Client client() {
    return new Client(
            "io.seawall.client.grpc.adapter.GrpcAdapter",
            "io.grpc.Channel",
            Arrays.asList(
                // Below all interceptors. They run once for a call, on the caller's thread, and
                // neither see our deadline as the application's nor replace it.
                Hook.around(
                        "io/grpc/Channel",
                        "newCall",
                        "(Lio/grpc/MethodDescriptor;Lio/grpc/CallOptions;)Lio/grpc/ClientCall;",
                        Operation.NEW_CALL)
                    .withPrologueIn(MANAGED + "$RealChannel"),
                Hook.notice(MANAGED, "shutdown", "()L" + MANAGED + ";", Operation.SHUTDOWN)))
        .named("gRPC", "1.30", "1.85")
        .inPackages("io.grpc")
        .knownBy("io", "/grpc/internal/ManagedChannelImpl")
        // The transport's own Netty, which serves nothing else.
        .knownBy("io", "/grpc/netty/shaded/io/netty/bootstrap/Bootstrap")
        .calledThrough(
            new Api("gRPC", "(blocking|async|future)\\w+Call", "io/grpc/stub/", "ClientCalls"),
            new Api("gRPC", "newCall", "io/grpc/", "Channel", "ManagedChannel"));
  }
}
