package io.seawall.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.seawall.guard.route.Routes;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A call that matches the last of many policies, which differ in one key. */
@State(Scope.Benchmark)
public class Matching {
  private static final int FRAMES = 100;

  @Param({"10", "1000"})
  public int policies;

  private Routes byHost;
  private Routes byPath;
  private Routes byClass;
  private final String host = "host-last";
  private final String path = "/api/v1/last/7";

  @Setup
  public void start() throws InvalidPolicyException {
    byHost = routes("host: host-%s", "last");
    byPath = routes("path: /api/v1/%s/**", "last");
    byClass = routes("class: org.openjdk.%s.**", "jmh");
  }

  private Routes routes(String match, String last) throws InvalidPolicyException {
    return Parts.routes(
        IntStream.rangeClosed(1, policies)
            .mapToObj(
                i ->
                    "{name: p"
                        + i
                        + ", match: {"
                        + match.formatted(i == policies ? last : "n" + i)
                        + "}}")
            .collect(joining(",\n")));
  }

  @Benchmark
  public Object host() {
    return match(byHost);
  }

  @Benchmark
  public Object path() {
    return match(byPath);
  }

  @Benchmark
  public Object caller() {
    return deep(FRAMES, () -> match(byClass));
  }

  @Benchmark
  public Object stackWalker() {
    return deep(
        FRAMES,
        () ->
            StackWalker.getInstance()
                .walk(
                    frames ->
                        frames
                            .filter(frame -> frame.getClassName().startsWith("org.openjdk.jmh."))
                            .findFirst()));
  }

  private Object match(Routes routes) {
    return requireNonNull(routes.to(Destination.http(host, 80)).guard("GET", path, null));
  }

  private static Object deep(int frames, Supplier<Object> step) {
    return frames == 0 ? step.get() : deep(frames - 1, step);
  }
}
