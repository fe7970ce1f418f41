package io.seawall.client.http;

import io.seawall.guard.Attempt;
import io.seawall.guard.Problem;
import io.seawall.jvm.CallerContext;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes an {@link Exchange} through the steps of a blocking call, with no thread waiting. */
@SuppressWarnings("FutureReturnValueIgnored") // Each step handles its own failure.
final class AsyncSteps<R> {
  /** Apart from the timers' pool, so that a callback that blocks delays no abort. */
  private static final Executor CALLBACKS = HelperThreads.pool("callback", 32);

  private final Exchange<R> exchange;
  private final BiConsumer<@Nullable R, @Nullable Throwable> done;
  private final CallerContext context = new CallerContext();
  private final AtomicBoolean answered = new AtomicBoolean();

  AsyncSteps(Exchange<R> exchange, BiConsumer<@Nullable R, @Nullable Throwable> done) {
    this.exchange = exchange;
    this.done = done;
  }

  void admit(Attempt attempt, boolean first) {
    CompletableFuture<@Nullable Problem> verdict = exchange.admit(attempt);
    // An injected failure comes at once, and no client calls back on its caller's stack.
    if (first && verdict.isDone() && verdict.join() == null && attempt.injected() == null) {
      exchange.run(attempt);
    } else {
      exchange.leavesClient();
      verdict.thenAcceptAsync(refusal -> goOn(attempt, refusal), this::onHelper);
    }
  }

  void after(Try<R> finished) {
    Attempt next = finished.next();
    if (next != null) {
      admit(next, false);
    } else if (finished.hasTimedOut()) {
      onHelper(() -> answer(null));
    } else {
      // On the client's own thread, as without the agent.
      answer(null);
    }
  }

  void silence() {
    answered.set(true);
  }

  private void goOn(Attempt attempt, @Nullable Problem refusal) {
    try {
      if (refusal == null) {
        exchange.run(attempt);
      } else {
        answer(refusal);
      }
    } catch (RuntimeException | Error fault) {
      if (answered.get()) {
        // The application's callback threw, and a future would hide that.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, fault);
        return;
      }
      Log.fault("an asynchronous call failed", fault);
      exchange.giveUp();
      deliver(null, exchange.asThrown(new IOException("seawall: internal fault", fault)));
    }
  }

  private void answer(@Nullable Problem refusal) {
    CompletableFuture<R> outcome = exchange.outcome(refusal);
    CompletableFuture<Runnable> delivery =
        outcome.handle((response, failure) -> () -> deliver(response, failure));
    if (delivery.isDone()) {
      // Outside the future, so that what the callback throws reaches the client as usual.
      delivery.join().run();
    } else {
      delivery.thenAccept(this::onHelper);
    }
  }

  private void deliver(@Nullable R response, @Nullable Throwable failure) {
    if (answered.compareAndSet(false, true)) {
      done.accept(response, failure == null ? null : Thrown.unwrap(failure));
    }
  }

  private void onHelper(Runnable step) {
    CALLBACKS.execute(() -> context.run(step));
  }
}
