package io.seawall.client.jdk;

import io.seawall.client.http.Exchange;
import java.util.concurrent.CompletableFuture;

/** Like the JDK's own future, it aborts the call when it or any derived future is cancelled. */
final class CancellingFuture<T> extends CompletableFuture<T> {
  private final Exchange<?> exchange;

  CancellingFuture(Exchange<?> exchange) {
    this.exchange = exchange;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new CancellingFuture<>(exchange);
  }

  @Override
  public boolean cancel(boolean abort) {
    boolean pending = !isDone();
    boolean cancelled = super.cancel(abort);
    if (pending && abort) {
      exchange.cancel();
    }
    return cancelled;
  }
}
