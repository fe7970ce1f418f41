package io.seawall.inbound;

import io.seawall.guard.route.Arrival;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An incoming request, as one kind of server presents it. */
public interface Request extends Arrival {
  @Nullable String header(String name);

  /** Answers with no body, and without running any of the application's code. */
  void refuse(int status, String retryAfterSeconds) throws IOException;

  /** Runs the application's handler, and sees that {@link Visit#end} is called, now or later. */
  void serve(Visit visit) throws Throwable;
}
