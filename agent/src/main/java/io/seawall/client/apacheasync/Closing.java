package io.seawall.client.apacheasync;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.Alarm;

/**
 * Ends the calls that a closed client has forgotten, as its pool does with those who wait for it.
 * They would keep their permits for ever, and the next client would lack them.
 */
final class Closing extends Alarm {
  /** The client's I/O threads end most calls by themselves, and may not be done yet. */
  static final long GRACE_NANOS = SECONDS.toNanos(1);

  private final AsyncCall call;

  Closing(AsyncCall call) {
    super(call.guard.watchdog);
    this.call = call;
  }

  @Override
  public void run() {
    call.guard.callbacks().execute(call::endIfForgotten);
  }
}
