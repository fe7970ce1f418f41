package io.seawall.policy.destination;

import java.net.URI;

/** A row that the table lacks. It can be added only before anything has read the table. */
public final class ThirdProtocol {
  private ThirdProtocol() {}

  public static void add() {
    new Protocol("RPC", false, "rpc://host/path", "host class path", "timeout breaker") {
      @Override
      public Destination destinationOf(String url) {
        URI parsed = url.startsWith("rpc://") ? URI.create(url) : null;
        return parsed == null ? null : Destination.of(this, parsed.getHost(), parsed.getPort());
      }
    };
  }
}
