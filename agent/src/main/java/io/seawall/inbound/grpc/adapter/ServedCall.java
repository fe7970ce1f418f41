package io.seawall.inbound.grpc.adapter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.seawall.guard.Alarm;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.policy.settings.GrpcCodes;

/**
 * An admitted unary call. It holds its permit until it is answered, or until its caller has left
 * and its handler has returned: gRPC reports a cancel only after the callback that is running.
 */
final class ServedCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
  private static final long LONGEST_ARRIVAL_NANOS = SECONDS.toNanos(10);

  private final AdmittedRequest admitted;

  ServedCall(ServerCall<Q, A> call, AdmittedRequest admitted) {
    super(call);
    this.admitted = admitted;
  }

  /** The permit goes first, since the caller may send its next request at once. */
  @Override
  public void close(Status status, Metadata trailers) {
    if (isCancelled()) {
      admitted.abandon();
    } else {
      admitted.end(GrpcCodes.statusOf(status.getCode().value()));
    }
    super.close(status, trailers);
  }

  Listener<Q> watching(Listener<Q> application) {
    return new Watcher(requireNonNull(application, "startCall() returned a null listener"));
  }

  private final class Watcher extends SimpleForwardingServerCallListener<Q> {
    /**
     * A request may never arrive whole, and a full executor may drop every later callback, the last
     * one too. Neither may keep a permit for good.
     */
    private final Alarm arrival =
        new Alarm(admitted.watchdog()) {
          @Override
          public void run() {
            admitted.abandon();
          }
        };

    Watcher(Listener<Q> application) {
      super(application);
      arrival.armAfter(LONGEST_ARRIVAL_NANOS);
    }

    @Override
    public void onHalfClose() {
      arrival.disarm();
      try {
        super.onHalfClose();
      } catch (Throwable thrown) {
        admitted.end(AdmittedRequest.FAILED);
        throw thrown;
      }
    }

    @Override
    public void onCancel() {
      release();
      super.onCancel();
    }

    @Override
    public void onComplete() {
      release();
      super.onComplete();
    }

    private void release() {
      arrival.disarm();
      admitted.abandon();
    }
  }
}
