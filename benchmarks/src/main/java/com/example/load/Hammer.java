package com.example.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Makes calls with one client, from so many threads. Each line of input has a port and a number of
 * milliseconds, and gets the calls per second. A port alone gets the outcome of a new client's
 * call.
 */
public final class Hammer {
  private Hammer() {}

  public static void main(String[] arguments) throws Exception {
    String client = arguments[0];
    String database = arguments[1];
    int callers = Integer.parseInt(arguments[2]);
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    Map<Integer, Callable<?>> calls = new HashMap<>();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] words = order.split(" ", -1);
      int port = Integer.parseInt(words[0]);
      if (words.length == 1) {
        System.out.println(tryOnce(client, port, database));
        continue;
      }
      if (!calls.containsKey(port)) {
        calls.put(port, Clients.callBy(client, port, database));
      }
      long nanos = MILLISECONDS.toNanos(Long.parseLong(words[1]));
      System.out.println(rateOf(calls.get(port), nanos, threads, callers));
    }
  }

  private static double rateOf(Callable<?> call, long nanos, ExecutorService threads, int callers)
      throws Exception {
    long start = System.nanoTime();
    Callable<Long> caller =
        () -> {
          long made = 0;
          for (; System.nanoTime() - start < nanos; made++) {
            requireNonNull(call.call());
          }
          return made;
        };
    long calls = 0;
    for (Future<Long> made : threads.invokeAll(Collections.nCopies(callers, caller))) {
      calls += made.get();
    }
    return calls * 1e9 / (System.nanoTime() - start);
  }

  private static String tryOnce(String client, int port, String database) {
    try {
      requireNonNull(Clients.callBy(client, port, database).call());
      return "answered";
    } catch (Exception failure) {
      return "failed";
    }
  }
}
