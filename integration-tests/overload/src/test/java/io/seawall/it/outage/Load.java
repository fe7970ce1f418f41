package io.seawall.it.outage;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Requests to one URL, and how each ended. */
final class Load {
  private static final int NO_ANSWER = 0;
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run).build();

  private record Answer(long second, int status) {}

  private final List<CompletableFuture<Answer>> answers = new ArrayList<>();
  private final HttpRequest request;
  private final long start = System.nanoTime();

  Load(URI url, Duration patience) {
    request = HttpRequest.newBuilder(url).timeout(patience).build();
  }

  static HttpResponse<String> get(URI url, int timeoutHeader)
      throws IOException, InterruptedException {
    return CLIENT.send(
        HttpRequest.newBuilder(url).header("X-Timeout-Ms", "" + timeoutHeader).build(),
        BodyHandlers.ofString());
  }

  /** Sends one more request, and does not wait. */
  CompletableFuture<?> send() {
    long sent = System.nanoTime();
    long patience = request.timeout().orElseThrow().toNanos();
    CompletableFuture<Answer> answer =
        CLIENT
            .sendAsync(request, BodyHandlers.discarding())
            .handle(
                (response, failure) ->
                    new Answer(
                        NANOSECONDS.toSeconds(sent - start),
                        failure != null || System.nanoTime() - sent > patience
                            ? NO_ANSWER
                            : response.statusCode()));
    answers.add(answer);
    return answer;
  }

  /** Sends to each at a steady rate, whatever comes back, as independent users do. */
  static void steadily(int perSecond, int seconds, List<Load> loads) {
    long begin = System.nanoTime();
    for (long i = 0; i < (long) perSecond * seconds; i++) {
      LockSupport.parkNanos(begin + SECONDS.toNanos(i) / perSecond - System.nanoTime());
      for (Load load : loads) {
        var unused = load.send();
      }
    }
  }

  /** Sends this many, with a fixed number under way. */
  static Load of(URI url, int requests, int atOnce) throws InterruptedException {
    Load load = new Load(url, Duration.ofMinutes(2));
    Semaphore room = new Semaphore(atOnce);
    for (int i = 0; i < requests; i++) {
      room.acquire();
      var unused = load.send().thenRun(room::release);
    }
    room.acquire(atOnce);
    return load;
  }

  /** Of the requests sent from second {@code from} up to {@code to}, the percentage with a 200. */
  double succeeded(int from, int to) {
    return share(from, to, answer -> answer.status == 200);
  }

  double answered(int from, int to) {
    return share(from, to, answer -> answer.status != NO_ANSWER);
  }

  List<Long> successesPerSecond(int seconds) {
    return IntStream.range(0, seconds)
        .mapToObj(
            second -> during(second, second + 1).filter(answer -> answer.status == 200).count())
        .toList();
  }

  private double share(int from, int to, Predicate<Answer> test) {
    return 100.0 * during(from, to).filter(test).count() / during(from, to).count();
  }

  private Stream<Answer> during(int from, int to) {
    return answers.stream()
        .map(CompletableFuture::join)
        .filter(answer -> answer.second >= from && answer.second < to);
  }
}
