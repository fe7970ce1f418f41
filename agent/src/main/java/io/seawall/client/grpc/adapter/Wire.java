package io.seawall.client.grpc.adapter;

import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.Status;
import io.seawall.call.StreamingAttempt;
import io.seawall.client.grpc.Silence;
import io.seawall.guard.WaitPhase;

/**
 * What the transport saw of one attempt. A status alone does not say whether the server sent it or
 * the client made it up. These methods run on an event loop.
 */
final class Wire extends ClientStreamTracer.Factory {
  private static final Metadata.Key<String> EARLIER_ATTEMPTS =
      Metadata.Key.of("grpc-previous-rpc-attempts", Metadata.ASCII_STRING_MARSHALLER);

  private final StreamingAttempt<?> attempt;
  private final Silence silence;
  private final boolean watchesProgress;
  private volatile boolean heard;
  private volatile boolean sent;
  private volatile boolean hasStatus;
  private volatile boolean repeated;
  private volatile boolean hasLeftBulkhead;

  Wire(StreamingAttempt<?> attempt, Silence silence, boolean watchesProgress) {
    this.attempt = attempt;
    this.silence = silence;
    this.watchesProgress = watchesProgress;
  }

  /** Whether the server sent anything. */
  boolean wasHeard() {
    return heard;
  }

  WaitPhase phase() {
    return heard ? WaitPhase.BODY : sent ? WaitPhase.ANSWER : WaitPhase.CONNECT;
  }

  /** Whether the server sent a status for the latest stream. */
  boolean hasStatus() {
    return hasStatus;
  }

  /** Whether a service config has had gRPC itself retry or hedge. */
  boolean wasRepeated() {
    return repeated;
  }

  @Override
  public ClientStreamTracer newClientStreamTracer(
      ClientStreamTracer.StreamInfo stream, Metadata headers) {
    if (headers.containsKey(EARLIER_ATTEMPTS)) {
      repeated = true;
      hasStatus = false;
    }
    if (hasLeftBulkhead) {
      hasLeftBulkhead = false;
      attempt.permit.resumeWaiting();
    }
    return new ClientStreamTracer() {
      /** Not left to the listener, which a full executor may never call. */
      @Override
      public void streamClosed(Status status) {
        hasLeftBulkhead = true;
        attempt.permit.stopWaiting();
      }

      @Override
      public void outboundHeaders() {
        sent = true;
      }

      @Override
      public void inboundHeaders() {
        hear();
      }

      @Override
      public void inboundWireSize(long bytes) {
        hear();
      }

      @Override
      public void inboundTrailers(Metadata trailers) {
        hasStatus = true;
        hear();
      }
    };
  }

  private void hear() {
    heard = true;
    silence.heard();
    if (watchesProgress) {
      attempt.progress();
    }
  }
}
