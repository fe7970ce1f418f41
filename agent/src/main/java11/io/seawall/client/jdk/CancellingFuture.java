package io.seawall.client.jdk;

import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;

/** Like the JDK's own future, it aborts the call when it or a derived future is cancelled. */
final class CancellingFuture<T> extends CompletableFuture<T> {
  /** Weak, or a future in a cache would keep the request and the raw response. */
  private final Reference<JdkCall> call;

  CancellingFuture(Reference<JdkCall> call) {
    this.call = call;
  }

  /** Where the client's own would not pass a cancel on, others may still want the response. */
  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return JdkCall.CANCELS ? new CancellingFuture<>(call) : new CompletableFuture<>();
  }

  @Override
  public boolean cancel(boolean abort) {
    JdkCall pending = abort && !isDone() ? call.get() : null;
    boolean cancelled = super.cancel(abort);
    if (pending != null && !pending.outlivesCancel()) {
      pending.cancel();
    }
    return cancelled;
  }
}
