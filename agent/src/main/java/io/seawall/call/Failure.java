package io.seawall.call;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;

/** Carries a client's exception through a future, which would unwrap or reinterpret some. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1L;

  private Failure(Throwable failure) {
    super(null, failure, false, false);
  }

  static <T> CompletableFuture<T> future(Throwable failure) {
    CompletableFuture<T> future = new CompletableFuture<>();
    future.completeExceptionally(new Failure(failure));
    return future;
  }

  static Throwable unwrap(Throwable thrown) {
    return thrown instanceof Failure ? requireNonNull(thrown.getCause()) : thrown;
  }
}
