package io.seawall.client.grpc.adapter;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.seawall.call.DeadlineSource;
import io.seawall.call.ThreadContext;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.grpc.GrpcHooks.Operation;
import io.seawall.guard.BreakerState;
import io.seawall.guard.Count;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import io.seawall.guard.Requester;
import io.seawall.guard.Role;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.GrpcTarget;
import io.seawall.policy.destination.Protocol;
import org.jspecify.annotations.Nullable;

/** Meets each call as a channel's last interceptor would. */
public final class GrpcAdapter implements Adapter {
  private final Routes routes;
  private final WeakIdentityMap<ManagedChannel, ChannelState> channels = new WeakIdentityMap<>();
  private final Omissions omissions = new Omissions();

  public GrpcAdapter(Routes routes) {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() == Operation.SHUTDOWN) {
      ChannelState state = channels.get((ManagedChannel) invocation.receiver());
      if (state != null) {
        state.shuttingDown();
      }
      return null;
    }
    MethodDescriptor<?, ?> method = (MethodDescriptor<?, ?>) invocation.arguments()[0];
    CallOptions options = (CallOptions) invocation.arguments()[1];
    if (method == null || options == null) {
      return invocation.proceed();
    }
    Channel inner = (Channel) invocation.receiver();
    ManagedChannel channel = Internals.ownerOf(inner);
    ChannelState state = stateOf(channel);
    String path = "/" + method.getFullMethodName();
    Guard guard = state.route.guard("", path, null);
    if (guard == null || channel.isShutdown()) {
      return invocation.proceed();
    }
    if (method.getType() != MethodDescriptor.MethodType.UNARY) {
      omissions.noteForStream(guard);
      Problem refusal = admitStream(guard, path, options);
      return refusal == null
          ? invocation.proceed()
          : new RefusedStream<>(Ending.of(refusal), new Callbacks(channel, options));
    }
    boolean repeatable = guard.policy.retryFor(Protocol.GRPC, path) != null;
    omissions.noteForCall(guard, repeatable);
    Rpc<?, ?> rpc = new Rpc<>(invocation.target(), inner, channel, state, method, options);
    if (repeatable && rpc.allowsOneStreamOnly()) {
      omissions.noteForOldCensus(guard);
      repeatable = false;
    }
    return new GrpcCall<>(guard, rpc, deadlineOf(rpc, invocation.context()), repeatable).face();
  }

  /**
   * That of the incoming request. gRPC's deadline cannot be lifted, and a write that nobody waits
   * for must not be cut. So a write has it in full only if it cannot outlast the request: its
   * thread waits for it, or it is in a gRPC handler's context, which ends it with that request.
   */
  private static @Nullable Deadline deadlineOf(Rpc<?, ?> rpc, ThreadContext thread) {
    Deadline given = thread.givenDeadline();
    Deadline ofTheContext = given == null || given.isHandedOff() ? DeadlineSource.ask(null) : null;
    if (ofTheContext != null && ofTheContext.isOpen() && rpc.isInAHandlersContext()) {
      return ofTheContext;
    }
    boolean reads = rpc.method.isSafe();
    Deadline deadline = thread.deadline(reads);
    return deadline == null || reads || rpc.blocks() ? deadline : deadline.handedOff();
  }

  private ChannelState stateOf(ManagedChannel channel) {
    ChannelState known = channels.get(channel);
    return known != null
        ? known
        : channels.getOrCreate(
            channel, () -> new ChannelState(routes.to(GrpcTarget.of(Internals.targetOf(channel)))));
  }

  /**
   * A stream is left as it is, but does not start while the breaker rejects calls. One that waits
   * for readiness has asked to sit out an outage, and its owner may never start it again.
   */
  private static @Nullable Problem admitStream(Guard guard, String path, CallOptions options) {
    BreakerState breaker = guard.breakerState();
    Problem refusal = null;
    if (breaker == null || breaker == BreakerState.CLOSED || options.isWaitForReady()) {
      guard.passedOver();
    } else {
      Permit permit = guard.begin(Role.CALL, null, Requester.THIS_THREAD);
      permit.timed().isFor(() -> RequestKind.of(path));
      refusal = permit.acquire().getNow(null);
      permit.end(Outcome.IGNORED);
    }
    if (refusal == null) {
      guard.count(Count.STREAMS);
    }
    return refusal;
  }
}
