package io.seawall.guard.route;

import io.seawall.guard.RequestKind;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import org.jspecify.annotations.Nullable;

/** What an incoming request is matched by. */
public interface RoutableRequest extends RequestKind {
  /** Only the policies that cover it are asked. The default is that of a policy that names none. */
  default Protocol protocol() {
    return Destination.INBOUND.protocol;
  }

  String method();

  /** The decoded path by which the server chose the handler. */
  String path();

  /** The path as the client sent it, by which a framework may choose again. */
  String rawPath();

  /**
   * The prefix that chose the handler, in a server that routes by prefix alone, as the JDK's does.
   */
  @Nullable String prefix();

  int port();

  @Override
  default int requestKind() {
    return RequestKind.of(method() + path());
  }
}
