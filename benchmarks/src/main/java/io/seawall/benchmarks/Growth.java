package io.seawall.benchmarks;

import static java.util.stream.Collectors.joining;

import io.seawall.client.jdbc.JdbcHooks;
import io.seawall.client.jdk.JdkHooks;
import io.seawall.client.okhttp.OkHttpHooks;
import io.seawall.guard.Outcome;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Client;
import io.seawall.instrument.weave.Transformer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;

/** Time and retained heap for some work, and for ten times as much. */
final class Growth {
  private static final int ROUNDS = 9;

  /** The transformer passes over the classes of its own loader. */
  private static final ClassLoader APPLICATION = new ClassLoader() {};

  private interface Work {
    /** Returns what stays in memory. */
    Object of(int size) throws Exception;
  }

  private Growth() {}

  /** In a JVM under the agent, since the transformer needs the bridge. */
  static void measure() throws Exception {
    RunningJvm.Exit exit =
        Benchmarks.atFullSpeed(Jvm.of(Growth.class))
            .withJarsIn(Path.of("target/dependency"))
            .options(Benchmarks.AGENT + "plain.yaml")
            .run();
    if (exit.status() != 0 || exit.stderr().contains("cannot rewrite")) {
      throw new IllegalStateException(exit.stderr());
    }
    exit.stdout().forEach(System.out::println);
  }

  public static void main(String[] arguments) throws Exception {
    Table.heading("Work", "1,000", "10,000");
    measure(
        "Reading policies",
        size ->
            PolicyReader.parse(
                IntStream.range(0, size)
                    .mapToObj(
                        i ->
                            "  - {name: p%d, match: {host: h%<d}, %s}\n"
                                .formatted(i, Parts.ALL_SECTIONS))
                    .collect(joining("", "policies:\n", ""))));
    measure(
        "First calls to new destinations",
        size -> {
          Routes routes = Parts.routes("{name: p, " + Parts.ALL_SECTIONS + "}");
          IntStream.range(0, size)
              .forEach(i -> routes.to(Destination.http("h" + i, 80)).guard("GET", "/", null));
          return routes;
        });
    // The warm-up fills the routes, so that at both sizes each new host evicts another.
    Routes full = Parts.routes("{name: p, breaker: {open: 1h}}");
    AtomicInteger failures = new AtomicInteger();
    measure(
        "New hosts that fail ten times each, once 10,000 are kept",
        size -> {
          for (int call = 0; call < 10 * size; call++) {
            Destination host = Destination.http("h" + failures.getAndIncrement() / 10, 80);
            full.to(host).guard("GET", "/", null).record(Outcome.FAILURE);
          }
          return full;
        });
    List<byte[]> classes = classesOf("postgresql", "okhttp", "httpclient5", "HikariCP");
    List<Client> clients = new ArrayList<>(JdbcHooks.clients());
    clients.add(OkHttpHooks.client());
    clients.add(JdkHooks.client());
    measure(
        "Transforming classes of clients and drivers",
        size -> {
          Transformer transformer =
              new Transformer(new io.seawall.instrument.hook.Hooks(clients), client -> false);
          IntStream.range(0, size)
              .forEach(
                  i ->
                      transformer.transform(APPLICATION, "a/B", null, null, classes.get(i % 1000)));
          return transformer;
        });
  }

  private static void measure(String title, Work work) throws Exception {
    work.of(10_000);
    Table.row(title, cost(work, 1000), cost(work, 10_000));
  }

  @SuppressWarnings("ReachabilityFenceUsage") // After a failure nothing is measured.
  private static String cost(Work work, int size) throws Exception {
    List<Double> millis = new ArrayList<>();
    List<Double> megabytes = new ArrayList<>();
    List<Object> kept = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      long before = heapInUse();
      long start = System.nanoTime();
      kept.add(work.of(size));
      millis.add((System.nanoTime() - start) / 1e6);
      megabytes.add((heapInUse() - before) / 1e6);
    }
    Reference.reachabilityFence(kept);
    return "%,.0f ms, %.1f MB".formatted(Table.median(millis), Table.median(megabytes));
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static List<byte[]> classesOf(String... jars) throws IOException {
    List<byte[]> classes = new ArrayList<>();
    for (String name : jars) {
      try (JarFile jar = new JarFile("target/dependency/" + name + ".jar")) {
        for (JarEntry entry :
            jar.stream().filter(each -> each.getName().endsWith(".class")).toList()) {
          classes.add(jar.getInputStream(entry).readAllBytes());
        }
      }
    }
    return classes;
  }
}
