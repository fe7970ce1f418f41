package io.seawall.inbound;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.route.RoutableRequest;
import org.jspecify.annotations.Nullable;

/** An incoming request, as one kind of server presents it. */
public interface IncomingRequest extends RoutableRequest {
  @Nullable String header(String name);

  /** The time that the caller allows by its protocol's own means, as gRPC's deadline does. */
  default long callersNanos() {
    return NONE;
  }
}
