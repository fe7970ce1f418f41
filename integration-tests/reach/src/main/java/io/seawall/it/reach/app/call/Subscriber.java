package io.seawall.it.reach.app.call;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A client that waits for news on threads of its own. */
public final class Subscriber {
  private static final int QUIET_MILLIS = 1_000;

  private Subscriber() {}

  public static Future<String> subscribe(boolean byReference) {
    FutureTask<String> news = new FutureTask<>(byReference ? Subscriber::loop : new Loop());
    new Thread(news).start();
    return news;
  }

  public static String next() throws InterruptedException {
    Thread.sleep(QUIET_MILLIS);
    return "news";
  }

  static Future<String> poll() throws InterruptedException {
    return CompletableFuture.completedFuture(next());
  }

  private static String loop() throws InterruptedException {
    return next();
  }

  private static final class Loop implements Callable<String> {
    @Override
    public String call() throws InterruptedException {
      return next();
    }
  }
}
