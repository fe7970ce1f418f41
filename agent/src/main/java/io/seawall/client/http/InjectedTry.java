package io.seawall.client.http;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Problem;
import io.seawall.policy.settings.FaultSettings;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A try that the fault section fails. The client never hears of it. */
final class InjectedTry<R> extends Try<R> {
  private final Exchange<R> exchange;
  private final Problem problem;
  private final int error;

  InjectedTry(Exchange<R> exchange, Attempt attempt, Problem problem) {
    super(exchange, attempt);
    this.exchange = exchange;
    this.problem = problem;
    error =
        exchange.isWebSocket()
            ? FaultSettings.IO_ERROR
            : requireNonNull(attempt.guard.policy.fault).error;
  }

  @Override
  void start() {
    trail.enter(Stage.EXCHANGING);
    if (problem.isTimeout()) {
      // The guard has waited and reported it, and the clock would do so again.
      failed(exchange.exceptionFor(problem));
    } else {
      super.start();
    }
  }

  @Override
  protected void send() {
    if (error == FaultSettings.IO_ERROR) {
      failed(exchange.asThrown(new IOException(problem.message())));
    } else {
      trail.answered(error, emptyList());
      answered(error, null, emptyList());
      finish(null);
    }
  }

  @Override
  @Nullable String setback() {
    String setback = super.setback();
    return setback != null && problem.isTimeout() ? problem.reason.word : setback;
  }

  @Override
  CompletableFuture<R> outcome() {
    if (hasFailed()) {
      return super.outcome();
    }
    bodyEnded(null);
    return exchange.respond(Canned.injected(error, problem, exchange.method()));
  }

  /** It stands for a failure after which the server may have acted. */
  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return false;
  }

  @Override
  protected void abort(boolean timedOut) {}

  @Override
  protected void discard(R unwanted) {}

  @Override
  protected CompletableFuture<R> handOver(R wanted) {
    return CompletableFuture.completedFuture(wanted);
  }
}
