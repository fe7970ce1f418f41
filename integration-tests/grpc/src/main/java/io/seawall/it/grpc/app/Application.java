package io.seawall.it.grpc.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.example.Task;
import io.grpc.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;

/**
 * Takes an order on each line, as an id and {@code key=value} words, and runs it on a thread of its
 * own. It answers with the id, the milliseconds, the status code and what else it saw.
 */
public final class Application {
  private Application() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] words = line.split(" ", -1);
      Map<String, String> order = new HashMap<>();
      for (int i = 1; i < words.length; i++) {
        String[] pair = words[i].split("=", 2);
        order.put(pair[0], pair[pair.length - 1]);
      }
      new Thread(() -> Task.run(() -> System.out.println(words[0] + "\t" + outcomeOf(order))))
          .start();
    }
    System.exit(0);
  }

  @SuppressWarnings("JdkObsolete") // Callbacks write to it from other threads.
  private static String outcomeOf(Map<String, String> order) {
    long start = System.nanoTime();
    Status status = Status.OK;
    StringBuffer seen = new StringBuffer();
    try {
      if (order.containsKey("serve")) {
        seen.append(Service.start());
      } else if (order.containsKey("exit")) {
        System.exit(0);
      } else if (order.containsKey("billing")) {
        Billing.run(new Job(order, seen));
      } else {
        new Job(order, seen).run();
      }
    } catch (Exception failure) {
      status = Status.fromThrowable(failure);
      if (status.getCode() == Status.Code.UNKNOWN && status.getDescription() == null) {
        status = status.withDescription(failure.toString());
      }
    }
    return String.join(
        "\t",
        "" + NANOSECONDS.toMillis(System.nanoTime() - start),
        status.getCode().name(),
        seen,
        String.valueOf(status.getDescription()).replace('\n', ' '));
  }
}
