package io.seawall.client.grpc.adapter;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Closes a listener where gRPC would: on the call's executor, and in the call's context. */
final class Callbacks {
  final Context context = Context.current();
  private final ManagedChannel channel;
  private final CallOptions options;

  Callbacks(ManagedChannel channel, CallOptions options) {
    this.channel = channel;
    this.options = options;
  }

  /** A blocking stub sleeps until its executor gets a task, whatever becomes of its listener. */
  void close(ClientCall.Listener<?> listener, Ending ending) {
    Runnable close = context.wrap(() -> listener.onClose(ending.status, ending.trailers));
    Executor own = options.getExecutor();
    try {
      (own != null ? own : Internals.executorOf(channel)).execute(close);
    } catch (RejectedExecutionException shutDownOrFull) {
      close.run();
    }
  }
}
