package io.seawall.client.grpc.adapter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Metadata;
import io.grpc.Status;
import io.seawall.guard.Problem;

/** How a call is closed. The engine takes any but OK as a failure, and nobody throws it. */
final class Ending extends Exception {
  private static final long serialVersionUID = 1L;

  /** gRPC's Retry-After. */
  private static final Metadata.Key<String> PUSHBACK =
      Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER);

  final transient Status status;
  final transient Metadata trailers;

  Ending(Status status, Metadata trailers) {
    super(null, null, false, false);
    this.status = status;
    this.trailers = trailers;
  }

  Ending(Status status) {
    this(status, new Metadata());
  }

  static Ending of(Problem problem) {
    // A wait that the application has not cancelled was given up at its own deadline.
    boolean late = problem.isTimeout() || problem.reason == Problem.Reason.CANCELLED;
    return new Ending(
        (late ? Status.DEADLINE_EXCEEDED : Status.UNAVAILABLE).withDescription(problem.message()));
  }

  /** The pause that the server asks for. Negative if it wants no retry at all. */
  long pushbackNanos() {
    String millis = trailers.get(PUSHBACK);
    try {
      return millis == null ? 0 : MILLISECONDS.toNanos(Integer.parseInt(millis));
    } catch (NumberFormatException meansNoRetry) {
      return -1;
    }
  }
}
