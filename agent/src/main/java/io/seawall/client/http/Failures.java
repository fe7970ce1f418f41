package io.seawall.client.http;

import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Problem;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletionException;

/** Tells what an HTTP client's exception means. */
final class Failures {

  /** Noted by identity, since a class of our own could not be deserialized by the application. */
  private static final WeakIdentityMap<Throwable, Boolean> REJECTIONS = new WeakIdentityMap<>();

  private Failures() {}

  static IOException rejection(Problem problem) {
    ConnectException rejection = new ConnectException(problem.message());
    REJECTIONS.put(rejection, true);
    return rejection;
  }

  /**
   * Whether it speaks against the destination, unlike an interrupt or a nested call's rejection.
   */
  static boolean blamesDestination(Throwable failure) {
    return isIoError(failure) && REJECTIONS.get(unwrapped(failure)) == null;
  }

  /** An interrupt is none, although it closes a virtual thread's socket, and so looks like one. */
  static boolean isIoError(Throwable failure) {
    Throwable thrown = unwrapped(failure);
    return thrown instanceof IOException
        && (thrown instanceof SocketTimeoutException || !Thread.currentThread().isInterrupted());
  }

  private static Throwable unwrapped(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
