package io.seawall.call;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Alarm;
import io.seawall.jvm.CallerContext;
import io.seawall.jvm.log.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The application's side of an asynchronous call: its callback, and the thread it came from. It is
 * itself the alarm that fails the call if a step runs out of memory, when none could be made.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each step handles its own failure.
final class AsyncCaller<R> extends Alarm {
  private final Call<R> call;
  private final BiConsumer<@Nullable R, @Nullable Throwable> callback;
  private final CallerContext context = new CallerContext();
  private final AtomicBoolean answered = new AtomicBoolean();
  private volatile @Nullable Error lostTo;

  AsyncCaller(Call<R> call, BiConsumer<@Nullable R, @Nullable Throwable> callback) {
    super(call.guard.watchdog);
    this.call = call;
    this.callback = callback;
  }

  /** Runs a step on a thread of the agent's, with the caller's class loader and trace. */
  void onHelper(Runnable step) {
    try {
      call.guard.callbacks().execute(() -> runForCaller(step));
    } catch (OutOfMemoryError exhausted) {
      failLater(exhausted);
    }
  }

  /** A step has been lost, so nothing else may ever answer. This needs no memory. */
  synchronized void failLater(OutOfMemoryError exhausted) {
    if (lostTo == null && !answered.get()) {
      lostTo = exhausted;
      armAfter(0);
    }
  }

  @Override
  public void run() {
    call.guard.callbacks().execute(this::failForLostStep);
  }

  /** Calls back on this thread if the outcome is there, and else on a helper once it is. */
  void answerWith(CompletableFuture<R> outcome) {
    CompletableFuture<Runnable> delivery =
        outcome.handle((result, failure) -> () -> answer(result, failure));
    if (delivery.isDone()) {
      // Outside the future, so that what the callback throws reaches the client as usual.
      delivery.join().run();
    } else {
      delivery.thenAccept(this::onHelper);
    }
  }

  void silence() {
    answered.set(true);
  }

  private void answer(@Nullable R result, @Nullable Throwable failure) {
    if (answered.compareAndSet(false, true)) {
      callback.accept(result, failure == null ? null : Failure.unwrap(failure));
    }
  }

  private void runForCaller(Runnable step) {
    try {
      context.run(() -> contain(step));
    } catch (OutOfMemoryError exhausted) {
      failLater(exhausted);
    }
  }

  private void failForLostStep() {
    try {
      if (!answered.get()) {
        context.run(() -> fail(requireNonNull(lostTo)));
      }
    } catch (OutOfMemoryError stillExhausted) {
      ringAgainLater();
    }
  }

  private void fail(Throwable fault) {
    Log.fault("an asynchronous call failed", fault);
    call.giveUp();
    answer(null, call.exceptionForFault(fault));
  }

  private void contain(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error fault) {
      if (answered.get()) {
        // The application's callback threw.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, fault);
        return;
      }
      fail(fault);
    }
  }
}
