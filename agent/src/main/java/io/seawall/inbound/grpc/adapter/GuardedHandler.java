package io.seawall.inbound.grpc.adapter;

import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.seawall.guard.Deadline;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.InboundGuard;
import io.seawall.inbound.Rejection;
import io.seawall.inbound.Verdict;
import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;

/** Admits or sheds a call before any interceptor of the application sees it. */
final class GuardedHandler<Q, A> implements ServerCallHandler<Q, A> {
  /** A probe that is shed would have a busy server restarted, or taken out of its balancer. */
  private static final String HEALTH = "grpc.health.v1.Health/";

  private static final Metadata.Key<String> PUSHBACK =
      Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER);

  private final ServerCallHandler<Q, A> handler;
  private final InboundGuard inboundGuard;
  private final ContextDeadlines deadlines;

  private GuardedHandler(
      ServerCallHandler<Q, A> handler, InboundGuard inboundGuard, ContextDeadlines deadlines) {
    this.handler = handler;
    this.inboundGuard = inboundGuard;
    this.deadlines = deadlines;
  }

  static Object around(Object handler, InboundGuard inboundGuard, ContextDeadlines deadlines) {
    return new GuardedHandler<>((ServerCallHandler<?, ?>) handler, inboundGuard, deadlines);
  }

  @Override
  public ServerCall.Listener<Q> startCall(ServerCall<Q, A> call, Metadata headers) {
    Verdict verdict = verdictOn(call);
    if (verdict instanceof Rejection) {
      return shed(call, (Rejection) verdict);
    }
    AdmittedRequest admitted = (AdmittedRequest) verdict;
    if (admitted == null) {
      return handler.startCall(call, headers);
    }
    if (call.getMethodDescriptor().getType() != MethodDescriptor.MethodType.UNARY) {
      // Only its start is limited. Its length is no latency, and it has no deadline of ours.
      admitted.abandon();
      return handler.startCall(call, headers);
    }
    ServedCall<Q, A> served = new ServedCall<>(call, admitted);
    Deadline deadline = admitted.deadline();
    try {
      return served.watching(
          deadline == null
              ? handler.startCall(served, headers)
              : Contexts.interceptCall(deadlines.with(deadline), served, headers, handler));
    } catch (Throwable thrown) {
      admitted.end(AdmittedRequest.FAILED);
      throw thrown;
    }
  }

  private @Nullable Verdict verdictOn(ServerCall<Q, A> call) {
    try {
      return call.getMethodDescriptor().getFullMethodName().startsWith(HEALTH)
          ? null
          : inboundGuard.admit(new GrpcRequest(call));
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("an incoming gRPC call ran unprotected", fault);
      return null;
    }
  }

  private ServerCall.Listener<Q> shed(ServerCall<Q, A> call, Rejection rejection) {
    Metadata trailers = new Metadata();
    trailers.put(PUSHBACK, rejection.retryAfterSeconds + "000");
    String limit = rejection.status == 429 ? "rate limit" : "limit on concurrency";
    call.close(
        Status.UNAVAILABLE.withDescription("seawall: shed by the server's " + limit), trailers);
    return new ServerCall.Listener<Q>() {};
  }
}
