package io.seawall.client.socket;

/**
 * Ends a driver's loop that answers every refused connect with another, as MySQL's load balancer
 * does for 30 s. It is an error because such loops catch every exception. The owner of the scope
 * turns it into a timeout.
 */
public final class Overruled extends Error {
  private static final long serialVersionUID = 1;

  Overruled(String message) {
    super(message, null, false, false);
  }
}
