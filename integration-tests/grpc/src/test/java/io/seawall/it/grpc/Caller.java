package io.seawall.it.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.seawall.it.grpc.app.Methods;
import java.util.concurrent.Future;

/** A client with no agent, for an application's server. */
final class Caller implements AutoCloseable {
  private final App app;
  private final ManagedChannel channel;

  Caller(App app) {
    this.app = app;
    channel = NettyChannelBuilder.forAddress("127.0.0.1", app.port()).usePlaintext().build();
  }

  String call(String method, String request) {
    return ClientCalls.blockingUnaryCall(newCall(method, 50_000), request);
  }

  /** The answer, or else the status code. */
  String outcome(String method, String request) {
    try {
      return call(method, request);
    } catch (StatusRuntimeException failure) {
      return Status.fromThrowable(failure).getCode().name();
    }
  }

  Future<String> start(String method, String request, long millis) {
    return ClientCalls.futureUnaryCall(newCall(method, millis), request);
  }

  ClientCall<String, String> newCall(String method, long millis) {
    return channel.newCall(
        Methods.of(method, MethodType.UNARY),
        CallOptions.DEFAULT.withDeadlineAfter(millis, MILLISECONDS));
  }

  @Override
  public void close() {
    channel.shutdownNow();
    app.assertHealthy();
  }
}
