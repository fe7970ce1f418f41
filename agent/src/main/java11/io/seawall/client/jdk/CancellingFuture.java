package io.seawall.client.jdk;

import java.util.concurrent.CompletableFuture;

/** Like the JDK's own future, it aborts the call when it or any derived future is cancelled. */
final class CancellingFuture<T> extends CompletableFuture<T> {
  private final JdkCall call;

  CancellingFuture(JdkCall call) {
    this.call = call;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new CancellingFuture<>(call);
  }

  @Override
  public boolean cancel(boolean abort) {
    boolean pending = !isDone();
    boolean cancelled = super.cancel(abort);
    if (pending && abort && !call.outlivesCancel()) {
      call.cancel();
    }
    return cancelled;
  }
}
