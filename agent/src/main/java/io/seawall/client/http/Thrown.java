package io.seawall.client.http;

/** Carries a client's exception through a future, which would unwrap or reinterpret some. */
final class Thrown extends Exception {
  private static final long serialVersionUID = 1L;

  Thrown(Throwable failure) {
    super(null, failure, false, false);
  }

  static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof Thrown && cause != null ? cause : failure;
  }
}
