package io.seawall.inbound.httpserver;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.seawall.guard.Alarm;
import io.seawall.inbound.Visit;

/**
 * Ends a visit once its handler has returned and its response has begun, in either order. Waiting
 * for the response's end would leak permits, since many handlers never close their exchange.
 */
final class Ending extends Alarm {
  /** This server has no timeout of its own for an exchange that the application forgets. */
  private static final long PATIENCE_NANOS = MINUTES.toNanos(5);

  private final Visit visit;
  private boolean returned;
  private boolean answered;
  private int status;

  Ending(Visit visit) {
    super(visit.watchdog());
    this.visit = visit;
  }

  synchronized void handlerReturned() {
    returned = true;
    if (answered) {
      visit.end(status);
    } else {
      armAfter(PATIENCE_NANOS);
    }
  }

  synchronized void answered(int sent) {
    answered = true;
    status = sent;
    if (returned) {
      disarm();
      visit.end(status);
    }
  }

  @Override
  public void run() {
    visit.end(Visit.FAILED);
  }
}
