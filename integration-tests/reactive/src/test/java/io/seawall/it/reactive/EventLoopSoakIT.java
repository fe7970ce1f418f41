package io.seawall.it.reactive;

import static io.seawall.it.reactive.Applications.CLIENT;
import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.RESET;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.drip;
import static io.seawall.it.support.http.Reply.status;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.reactive.Relay;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A server on event loops relays calls to backends that fail at random, under BlockHound and
 * Netty's paranoid leak detection. -Dsoak=2m makes it longer.
 */
final class EventLoopSoakIT {
  private static final Duration LENGTH = Duration.parse("PT" + System.getProperty("soak", "5s"));
  private static final int CALLERS = 12;
  private static final int FEWEST_CALLS = 400;
  private static final int BULKHEAD = 4;
  private static final String POLICY =
      """
      report: target/soak-report.yaml
      inbound:
        - {name: all, max-concurrent: 10, deadline: 30s, deadline-header: X-Timeout-Ms}
      defaults:
        timeout: {attempt: 200ms, idle: 150ms, connect: 100ms}
        retry: {backoff: 1ms, methods: [GET, PUT], budget: off}
        deadline-header: X-Timeout-Ms
      policies:
        - {name: nobody, match: {class: com.example.reactive.billing.**}}
        - name: narrow
          match: {path: /narrow/**}
          timeout: {attempt: 20s, idle: none, connect: none}
          bulkhead: {max-concurrent: %d, max-wait: 20ms}
        - name: brittle
          match: {path: /brittle/**}
          breaker: {consecutive-failures: 2, open: 100ms}
          bulkhead: auto
          rate-limit: {rate: 200/s, max-wait: 10ms}
          fault: {probability: 10%%, delay: 5ms, error: io}
          fallback: {status: 200}
        - {name: observed, match: {path: /observed/**}, mode: observe}
        - {name: others}
      """
          .formatted(BULKHEAD);

  private static final List<Reply> ENDING =
      List.of(
          OK,
          OK,
          OK.after(30),
          status(200, "").then(drip("x".repeat(5000), 5, 2)),
          status(503, "busy"),
          status(503, "busy").then(drip("x", 3, 10)),
          status(200, "half").then(RESET.after(5)),
          RESET);
  private static final List<Reply> HANGING =
      List.of(SILENCE, status(200, "half").then(SILENCE), OK.after(150));

  private final AtomicInteger orders = new AtomicInteger();
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final Map<String, AtomicInteger> outcomes = new ConcurrentHashMap<>();
  private String port;

  @Test
  void nothingBlocksOrLeaksAndNoWriteIsDoubledOrEmptied() throws Exception {
    try (FaultServer http1 = FaultServer.start(Wire.HTTP1, EventLoopSoakIT::atRandom);
        FaultServer http2 = FaultServer.start(Wire.HTTP2, EventLoopSoakIT::atRandom);
        RunningJvm relay =
            Applications.jvm(Relay.class)
                .policy(POLICY)
                .options("-XX:+AllowRedefinitionToAddDeleteMethods")
                .args(http1.url(""), http2.url(""))
                .start()) {
      port = relay.readLine();
      soak();
      System.out.println("Soak outcomes: " + outcomes);
      http1.awaitIdle();
      http2.awaitIdle();
      assertWritesAreSound(Stream.of(http1, http2).flatMap(it -> it.requests().stream()).toList());
      assertEveryPermitIsBack(http1);
      assertTheDeadlineReachesACallOnAnotherThread(http1);

      assertThat(reportsAfter("look", relay))
          .doesNotContain("BlockingOperationError", "LEAK:", "internal fault");
      assertThat(reportsAfter("misbehave", relay)).contains("BlockingOperationError", "LEAK:");
    }
  }

  private static void atRandom(Exchange exchange) throws IOException, InterruptedException {
    boolean isTimed = !exchange.target().matches("/(narrow|observed)/.*");
    anyOf(isTimed && ThreadLocalRandom.current().nextInt(5) == 0 ? HANGING : ENDING)
        .serve(exchange);
  }

  /** On a busy machine it goes on until it has seen enough. */
  private void soak() throws Exception {
    long end = System.nanoTime() + LENGTH.toNanos();
    long lastChance = end + Duration.ofMinutes(1).toNanos();
    Set<String> wanted = Set.of("answered", "timeout", "breaker", "fault", "left");
    Callable<Void> caller =
        () -> {
          while (System.nanoTime() < (isEnough(wanted) ? end : lastChance)) {
            outcomes.computeIfAbsent(callOnce(), key -> new AtomicInteger()).incrementAndGet();
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(CALLERS, caller))) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(outcomes).containsKeys(wanted.toArray(String[]::new));
  }

  private boolean isEnough(Set<String> wanted) {
    return orders.get() >= FEWEST_CALLS && outcomes.keySet().containsAll(wanted);
  }

  private String callOnce() throws Exception {
    String way = anyOf(List.of("read", "later", "cancel", "first", "unread", "web", "POST", "PUT"));
    String path =
        anyOf(List.of("/plain/", "/brittle/", "/narrow/", "/observed/")) + orders.incrementAndGet();
    HttpRequest.Builder request = Applications.request(port, "/" + way + path);
    if (way.startsWith("P")) {
      request.method(way, BodyPublishers.ofString(path));
    }
    if (ThreadLocalRandom.current().nextBoolean()) {
      request.header("X-Http2", "yes");
    }
    boolean impatient = !way.startsWith("P") && ThreadLocalRandom.current().nextInt(10) == 0;
    CompletableFuture<HttpResponse<String>> call =
        CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
    try {
      HttpResponse<String> response = call.get(impatient ? 10 : 30_000, MILLISECONDS);
      if (way.startsWith("P") && response.body().equals("ok")) {
        acknowledged.add(path);
      }
      return response.statusCode() != 200 ? "shed" : kindOf(response.body());
    } catch (TimeoutException e) {
      assertThat(impatient).as("%s hangs", request.build()).isTrue();
      call.cancel(true);
      return "left";
    }
  }

  private static String kindOf(String answer) {
    return answer.contains("seawall: ")
        ? answer.replaceAll("(?s).*?seawall: ([a-z ]+).*", "$1")
        : answer.startsWith("failed") ? "failed" : "answered";
  }

  private void assertWritesAreSound(List<Exchange> received) {
    List<Exchange> writes = received.stream().filter(it -> it.method().startsWith("P")).toList();
    assertThat(writes)
        .filteredOn(write -> write.method().equals("POST"))
        .extracting(Exchange::target)
        .doesNotHaveDuplicates();
    assertThat(writes)
        .filteredOn(write -> !write.wasAbandoned())
        .allSatisfy(write -> assertThat(write.body()).isEqualTo(write.target()));
    assertThat(writes.stream().map(Exchange::body).toList()).containsAll(acknowledged);
    assertThat(acknowledged).isNotEmpty();
  }

  private void assertEveryPermitIsBack(FaultServer backend) throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    backend.script(((Reply) exchange -> release.await()).then(OK));
    int before = backend.requests().size();
    List<CompletableFuture<HttpResponse<String>>> calls = new ArrayList<>();
    HttpRequest request = Applications.request(port, "/read/narrow/last").build();
    for (int i = 0; i < BULKHEAD; i++) {
      calls.add(CLIENT.sendAsync(request, BodyHandlers.ofString()));
    }
    backend.awaitRequests(before + BULKHEAD);
    assertThat(CLIENT.send(request, BodyHandlers.ofString()).body()).contains("seawall: bulkhead");
    release.countDown();
    assertThat(calls).extracting(call -> call.join().body()).containsOnly("ok");
  }

  private void assertTheDeadlineReachesACallOnAnotherThread(FaultServer backend) throws Exception {
    HttpRequest request =
        Applications.request(port, "/later/narrow/last").header("X-Timeout-Ms", "9000").build();
    assertThat(CLIENT.send(request, BodyHandlers.ofString()).body()).isEqualTo("ok");
    Exchange last = backend.requests().get(backend.requests().size() - 1);
    assertThat(Integer.valueOf(last.header("X-Timeout-Ms"))).isBetween(1, 9000);
  }

  private static String reportsAfter(String order, RunningJvm relay) throws Exception {
    relay.send(order);
    assertThat(relay.readLine()).isEqualTo("done");
    return relay.stderr();
  }

  private static <T> T anyOf(List<T> choices) {
    return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
  }
}
