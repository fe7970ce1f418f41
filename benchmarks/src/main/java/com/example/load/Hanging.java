package com.example.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes many calls at once on virtual threads. Prints the timeouts, the longest wait, and Seawall's
 * most threads and their CPU time.
 */
public final class Hanging {
  private Hanging() {}

  public static void main(String[] arguments) throws Exception {
    URL url = URI.create(arguments[0]).toURL();
    AtomicLong timeouts = new AtomicLong();
    AtomicLong longest = new AtomicLong();
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
      threads.execute(
          () -> {
            long start = System.nanoTime();
            try {
              url.openStream().close();
            } catch (IOException failure) {
              timeouts.addAndGet(
                  String.valueOf(failure.getMessage()).startsWith("seawall: timeout") ? 1 : 0);
            }
            longest.accumulateAndGet(NANOSECONDS.toMillis(System.nanoTime() - start), Math::max);
          });
    }
    threads.shutdown();
    long ours = 0;
    while (!threads.awaitTermination(100, MILLISECONDS)) {
      ours =
          Math.max(
              ours,
              Thread.getAllStackTraces().keySet().stream().filter(Hanging::isSeawalls).count());
    }
    long cpuNanos =
        Thread.getAllStackTraces().keySet().stream()
            .filter(Hanging::isSeawalls)
            .mapToLong(
                thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
            .sum();
    System.out.println(
        timeouts + " " + longest + " " + ours + " " + NANOSECONDS.toMillis(cpuNanos));
  }

  private static boolean isSeawalls(Thread thread) {
    return thread.getName().startsWith("seawall-");
  }
}
