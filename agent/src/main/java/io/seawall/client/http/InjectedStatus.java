package io.seawall.client.http;

import static java.util.Collections.emptyList;

import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An injected fault that is an error status, and so is judged like a server's response. */
final class InjectedStatus<R> extends HttpAttempt<R> {
  private final HttpCall<R> call;
  private final int status;
  private final Problem fault;

  InjectedStatus(HttpCall<R> call, Permit permit, int status, Problem fault) {
    super(call, permit);
    this.call = call;
    this.status = status;
    this.fault = fault;
  }

  @Override
  protected void send() {
    trail.enter(Stage.EXCHANGING);
    trail.answered(status, emptyList());
    answered(status, null, true, emptyList());
    // The response is made only if it is wanted, since that runs the application's body handler.
    returned(null);
  }

  @Override
  @Nullable CompletableFuture<R> handOver() {
    if (failure() != null) {
      return null;
    }
    bodyEnded(null);
    return call.respond(Canned.injected(status, fault, call.method()));
  }

  @Override
  protected CompletableFuture<R> handOver(R wanted) {
    return CompletableFuture.completedFuture(wanted);
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return false;
  }

  @Override
  protected void abort(boolean timedOut) {}

  @Override
  protected void discard(R unwanted) {}
}
