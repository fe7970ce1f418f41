package io.seawall.inbound;

import io.seawall.guard.Watchdog;
import java.io.IOException;

/** An incoming request whose handler runs on a thread that serves no other meanwhile. */
public interface BlockingRequest extends IncomingRequest {
  /**
   * Answers with no body, and without running any of the application's code. An upload that stalls
   * must not keep the worker.
   */
  void reject(int status, String retryAfterSeconds, Watchdog watchdog) throws IOException;

  /**
   * Runs the application's handler, and sees that {@link AdmittedRequest#end} is called, now or
   * later.
   */
  void serve(AdmittedRequest admitted) throws Throwable;
}
