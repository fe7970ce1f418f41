package io.seawall.inbound.httpserver;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.seawall.guard.Alarm;
import io.seawall.inbound.AdmittedRequest;

/**
 * Ends a request once its handler has returned and its response has begun, in either order. Waiting
 * for the response's end would leak permits, since many handlers never close their exchange.
 */
final class RequestEnd extends Alarm {
  /** This server has no timeout of its own for an exchange that the application forgets. */
  private static final long PATIENCE_NANOS = MINUTES.toNanos(5);

  private final AdmittedRequest admitted;
  private final Runnable forget;
  private boolean returned;
  private boolean answered;
  private int status;

  RequestEnd(AdmittedRequest admitted, Runnable forget) {
    super(admitted.watchdog());
    this.admitted = admitted;
    this.forget = forget;
  }

  synchronized void handlerReturned() {
    returned = true;
    if (answered) {
      admitted.end(status);
    } else {
      armAfter(PATIENCE_NANOS);
    }
  }

  synchronized void answered(int sent) {
    answered = true;
    status = sent;
    if (returned) {
      disarm();
      admitted.end(status);
    } else {
      admitted.answerBegan();
    }
  }

  /** No answer is expected any more, and the server will not close the exchange. */
  void giveUp() {
    forget.run();
    admitted.end(AdmittedRequest.FAILED);
  }

  @Override
  public void run() {
    giveUp();
  }
}
