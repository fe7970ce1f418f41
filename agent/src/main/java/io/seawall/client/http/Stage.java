package io.seawall.client.http;

/** What an attempt is waiting for. Only a failure on the network can be the destination's. */
public enum Stage {
  /** The application's own code, such as an interceptor or the source of a body, or a cache. */
  LOCAL,
  /** A thread or a pooled connection of the client's. */
  QUEUED,
  CONNECTING,
  /** The request is going out, or the response is coming in. */
  EXCHANGING;

  boolean isOnNetwork() {
    return this == CONNECTING || this == EXCHANGING;
  }
}
