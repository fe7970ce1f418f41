package io.seawall.client.grpc.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientStreamTracer;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.InternalServer;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.seawall.instrument.hook.Target;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What the application asked its channel for, from which any thread can make a real call. */
final class Rpc<Q, A> {
  final ManagedChannel channel;
  final ChannelState state;
  final MethodDescriptor<Q, A> method;
  final CallOptions options;
  final Callbacks callbacks;
  private final Target newCall;
  private final Channel inner;

  Rpc(
      Target newCall,
      Channel inner,
      ManagedChannel channel,
      ChannelState state,
      MethodDescriptor<Q, A> method,
      CallOptions options) {
    this.newCall = newCall;
    this.inner = inner;
    this.channel = channel;
    this.state = state;
    this.method = method;
    this.options = options;
    callbacks = new Callbacks(channel, options);
  }

  /** With {@code serialized}, the call takes what {@link RequestBytes} makes of a message. */
  @SuppressWarnings("unchecked")
  ClientCall<Object, A> newCall(CallOptions with, boolean serialized) {
    Context context = callbacks.context;
    Context before = Context.current() == context ? null : context.attach();
    try {
      return (ClientCall<Object, A>)
          requireNonNull(
              newCall.invoke(inner, serialized ? RequestBytes.takenBy(method) : method, with));
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable undeclared) {
      throw new IllegalStateException(undeclared);
    } finally {
      if (before != null) {
        context.detach(before);
      }
    }
  }

  /** The application's options, with a deadline that is at most so far away. */
  CallOptions optionsWithin(long nanos) {
    return nanos < callersNanos() ? options.withDeadlineAfter(nanos, NANOSECONDS) : options;
  }

  /** What the application's own deadline leaves, or {@code NONE}. */
  long callersNanos() {
    return Math.min(nanosUntil(options.getDeadline()), nanosUntil(callbacks.context.getDeadline()));
  }

  boolean isInAHandlersContext() {
    return InternalServer.SERVER_CONTEXT_KEY.get(callbacks.context) != null;
  }

  /** Whether it is a blocking stub's, whose executor is the waiting thread. */
  boolean blocks() {
    Executor executor = options.getExecutor();
    return executor != null
        && executor.getClass().getName().startsWith("io.grpc.stub.ClientCalls$");
  }

  /** Before gRPC 1.40, the tracer of grpc-census throws at the second stream of a call. */
  boolean allowsOneStreamOnly() {
    for (ClientStreamTracer.Factory tracer : options.getStreamTracerFactories()) {
      if (tracer.getClass().getName().equals("io.grpc.census.CensusStatsModule$ClientCallTracer")) {
        return true;
      }
    }
    return false;
  }

  static long nanosUntil(@Nullable Deadline deadline) {
    return deadline == null ? NONE : deadline.timeRemaining(NANOSECONDS);
  }
}
