package io.seawall.it.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.it.http.app.Fields;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A call that the application is making. */
record Pending(App app, int id, CompletableFuture<HttpOutcome> result) {
  private static final int PATIENCE_MILLIS = 20_000;

  static List<HttpOutcome> outcomes(List<Pending> calls) {
    return calls.stream().map(Pending::outcome).toList();
  }

  HttpOutcome outcome() {
    return within(PATIENCE_MILLIS).orElseThrow(() -> new AssertionError("The call still hangs"));
  }

  Optional<HttpOutcome> within(long millis) {
    return Optional.ofNullable(result.copy().completeOnTimeout(null, millis, MILLISECONDS).join());
  }

  boolean isDone() {
    return result.isDone();
  }

  Pending cancel() {
    return stop("cancel");
  }

  Pending interrupt() {
    return stop("interrupt");
  }

  private Pending stop(String how) {
    app.send(new Fields().put("id", id).put("stop", how));
    return this;
  }
}
