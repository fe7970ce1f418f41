package io.seawall.client.grpc.adapter;

import io.grpc.ClientCall;
import io.grpc.Metadata;
import org.jspecify.annotations.Nullable;

/** A stream that is closed as it starts, like one on a channel with no connection. */
final class RefusedStream<Q, A> extends ClientCall<Q, A> {
  private final Ending refusal;
  private final Callbacks callbacks;

  RefusedStream(Ending refusal, Callbacks callbacks) {
    this.refusal = refusal;
    this.callbacks = callbacks;
  }

  @Override
  public void start(Listener<A> listener, Metadata headers) {
    callbacks.close(listener, refusal);
  }

  @Override
  public boolean isReady() {
    return false;
  }

  @Override
  public void request(int messages) {}

  @Override
  public void cancel(@Nullable String message, @Nullable Throwable cause) {}

  @Override
  public void halfClose() {}

  @Override
  public void sendMessage(Q message) {}
}
