package io.seawall.inbound;

import io.seawall.guard.Watchdog;
import io.seawall.guard.route.RoutableRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An incoming request, as one kind of server presents it. */
public interface Request extends RoutableRequest {
  @Nullable String header(String name);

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
