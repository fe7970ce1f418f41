package io.seawall.it.reach.app.call;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Methods that return a stage. Each job waits for one. */
public final class Stages {
  private static final CompletableFuture<String> SHARED = new CompletableFuture<>();
  private static final AtomicInteger TRIES = new AtomicInteger();

  private Stages() {}

  public static String awaitShared(String[] none) throws Throwable {
    return get(shared());
  }

  public static boolean completeShared(String[] value) {
    return SHARED.complete(value[0]);
  }

  /** A second call finds the only permit taken, and a third finds it free. */
  public static String holdAndCancel(String[] none) throws Throwable {
    CompletableFuture<String> own = new CompletableFuture<>();
    CompletableFuture<String> held = limited(own);
    CompletableFuture<String> done = CompletableFuture.completedFuture("done");
    String second = limited(done).exceptionally(Throwable::getMessage).get();
    held.cancel(true);
    return second + ", cancelled " + own.isCancelled() + ", " + get(limited(done));
  }

  /** The application ends the future itself, as {@code orTimeout} does. */
  public static String holdAndFail(String[] none) throws Throwable {
    CompletableFuture<String> own = new CompletableFuture<>();
    limited(own).completeExceptionally(new IllegalStateException("too late"));
    String next = get(limited(CompletableFuture.completedFuture("done")));
    return own.exceptionally(Throwable::getMessage).getNow("pending") + ", " + next;
  }

  public static String throwAtOnce(String[] none) {
    try {
      return "returned " + limited(null);
    } catch (NullPointerException e) {
      return "thrown";
    }
  }

  public static String awaitFlaky(String[] none) throws Throwable {
    return get(flaky());
  }

  public static boolean staysOnItsThread(String[] none) throws Throwable {
    return get(delayed()).equals(Thread.currentThread().getName());
  }

  public static String awaitBlocking(String[] none) throws Throwable {
    return get(blocking());
  }

  private static CompletionStage<String> shared() {
    return SHARED;
  }

  private static CompletableFuture<String> limited(CompletableFuture<String> stage) {
    return Objects.requireNonNull(stage);
  }

  private static CompletionStage<String> flaky() {
    return CompletableFuture.supplyAsync(
        () -> {
          if (TRIES.incrementAndGet() < 3) {
            throw new UncheckedIOException(new IOException("reset"));
          }
          return "try " + TRIES.get();
        });
  }

  private static CompletionStage<String> delayed() {
    return CompletableFuture.completedFuture(Thread.currentThread().getName());
  }

  private static CompletionStage<String> blocking() throws InterruptedException {
    Thread.sleep(30_000);
    return SHARED;
  }

  private static String get(CompletionStage<String> stage) throws Throwable {
    try {
      return stage.toCompletableFuture().get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }
}
