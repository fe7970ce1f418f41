package io.seawall.it.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Incoming requests, each of which has the bank make one call through one of its clients. */
final class Customers {
  private static final int AT_ONCE = 6;

  /** How many requests had each first word for an answer. */
  final Map<String, Integer> answers = new ConcurrentSkipListMap<>();

  private final Servers servers;
  private final RunningBank bank;
  private final Random random;

  Customers(long seed, Servers servers, RunningBank bank) {
    this.random = new Random(seed);
    this.servers = servers;
    this.bank = bank;
  }

  void comeDuring(Destination.Step work) throws Exception {
    ScheduledExecutorService threads = Executors.newScheduledThreadPool(AT_ONCE);
    try {
      for (int i = 0; i < AT_ONCE; i++) {
        var unused = threads.scheduleWithFixedDelay(this::visit, 0, 100, MILLISECONDS);
      }
      work.run();
    } finally {
      threads.shutdown();
    }
    assertThat(threads.awaitTermination(3, MINUTES)).as("the customers have left").isTrue();
  }

  private void visit() {
    String client = servers.clients.get(random.nextInt(servers.clients.size())).name();
    String path = "/customer/" + client + (random.nextBoolean() ? "/write" : "/read");
    String answer = bank.request(path).exceptionally(Throwable::toString).join();
    answers.merge(answer.split(" ", 2)[0], 1, Integer::sum);
  }
}
