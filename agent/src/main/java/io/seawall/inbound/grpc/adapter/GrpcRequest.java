package io.seawall.inbound.grpc.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.ServerCall;
import io.seawall.inbound.IncomingRequest;
import io.seawall.policy.destination.Protocol;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** One call to gRPC's server, as inbound policies match it. */
final class GrpcRequest implements IncomingRequest {
  private final ServerCall<?, ?> call;
  private final String path;

  GrpcRequest(ServerCall<?, ?> call) {
    this.call = call;
    path = "/" + call.getMethodDescriptor().getFullMethodName();
  }

  @Override
  public Protocol protocol() {
    return Protocol.GRPC;
  }

  @Override
  public String method() {
    return "POST";
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public String rawPath() {
    return path;
  }

  @Override
  public @Nullable String prefix() {
    return null;
  }

  @Override
  public int port() {
    SocketAddress local = call.getAttributes().get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR);
    return local instanceof InetSocketAddress ? ((InetSocketAddress) local).getPort() : 0;
  }

  /** The caller's deadline has a header of gRPC's own, and no other is read. */
  @Override
  public @Nullable String header(String name) {
    return null;
  }

  @Override
  public long callersNanos() {
    Deadline deadline = Context.current().getDeadline();
    return deadline == null ? NONE : Math.max(0, deadline.timeRemaining(NANOSECONDS));
  }
}
