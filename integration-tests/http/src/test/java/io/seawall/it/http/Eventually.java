package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.FaultServer;
import java.util.function.BooleanSupplier;

/** Waits for what another process brings about. */
final class Eventually {
  private static final int PATIENCE_MILLIS = 8000;

  private Eventually() {}

  static boolean within(long millis, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + millis * 1_000_000;
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(20);
    }
    return true;
  }

  static void holds(String what, BooleanSupplier condition) throws InterruptedException {
    assertThat(within(PATIENCE_MILLIS, condition)).as(what).isTrue();
  }

  static void sees(FaultServer server, int requests) throws InterruptedException {
    holds("the server has seen " + requests, () -> server.requests().size() >= requests);
  }

  static void isIdle(FaultServer server) throws InterruptedException {
    holds("the client has left the server", server::isIdle);
  }
}
