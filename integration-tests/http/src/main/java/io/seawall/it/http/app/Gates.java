package io.seawall.it.http.app;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Named places where a thread is stuck, deaf to interrupts, until the test opens them. */
final class Gates {
  private static final Map<String, CompletableFuture<Void>> GATES = new ConcurrentHashMap<>();

  private Gates() {}

  static void await(String name) {
    gate(name).join();
  }

  static void open(String name) {
    gate(name).complete(null);
  }

  static void shut(String name) {
    GATES.remove(name);
  }

  /** An executor whose only thread is stuck at the gate, so that its tasks queue. */
  static ExecutorService busyExecutor(String name) {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    executor.execute(() -> await(name));
    return executor;
  }

  private static CompletableFuture<Void> gate(String name) {
    return GATES.computeIfAbsent(name, key -> new CompletableFuture<>());
  }
}
