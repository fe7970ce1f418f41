package io.seawall.client.grpc.adapter;

import io.grpc.Attributes;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The unary call that the application holds, in front of any number of real ones. */
final class GuardedClientCall<Q, A> extends ClientCall<Q, A> {
  private final GrpcCall<Q, A> call;
  private volatile boolean started;
  private volatile boolean cancelled;

  GuardedClientCall(GrpcCall<Q, A> call) {
    this.call = call;
  }

  @Override
  public void start(Listener<A> listener, Metadata headers) {
    require(!started, "Already started");
    require(!cancelled, "call was cancelled");
    Objects.requireNonNull(listener, "observer");
    Objects.requireNonNull(headers, "headers");
    started = true;
    call.begin(listener, headers);
  }

  @Override
  public void request(int messages) {
    require(started, "Not started");
    call.steps.take(real -> real.request(messages));
  }

  @Override
  public void sendMessage(Q message) {
    require(started, "Not started");
    Object sent;
    try {
      sent = call.sendsBytes() ? RequestBytes.of(message, call.rpc.method) : message;
    } catch (IOException | RuntimeException unwritable) {
      // As gRPC does, after which it still takes the next steps.
      call.abandon(
          Status.CANCELLED.withDescription("Failed to stream message").withCause(unwritable));
      return;
    }
    call.steps.take(real -> real.sendMessage(sent));
  }

  @Override
  public void halfClose() {
    require(started, "Not started");
    call.steps.take(ClientCall::halfClose);
  }

  @Override
  public void setMessageCompression(boolean enabled) {
    require(started, "Not started");
    call.steps.take(real -> real.setMessageCompression(enabled));
  }

  @Override
  public void cancel(@Nullable String message, @Nullable Throwable cause) {
    cancelled = true;
    if (started) {
      call.withdrawAs(Status.CANCELLED.withDescription(message).withCause(cause));
      call.steps.take(real -> real.cancel(message, cause));
    }
  }

  @Override
  public boolean isReady() {
    ClientCall<?, ?> real = call.steps.real();
    return real != null && real.isReady();
  }

  @Override
  public Attributes getAttributes() {
    return call.attributes();
  }

  private static void require(boolean state, String otherwise) {
    if (!state) {
      throw new IllegalStateException(otherwise);
    }
  }
}
