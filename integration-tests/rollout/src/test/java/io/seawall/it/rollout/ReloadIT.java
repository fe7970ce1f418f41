package io.seawall.it.rollout;

import static io.seawall.it.rollout.Operator.ask;
import static io.seawall.it.rollout.Operator.metric;
import static io.seawall.it.rollout.Operator.replace;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.courier.Courier;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs ten reloads, or as many as -Dreloads says. Each takes about a second. */
final class ReloadIT {
  private static final int RELOADS = Integer.getInteger("reloads", 10);
  private static final int CALLERS = 4;

  @TempDir Path directory;
  @AutoClose final Dependency dependency = new Dependency();
  private final int port = Ports.free();

  ReloadIT() throws IOException {}

  @Test
  void underLoadTheyLoseNoCallAndNoPermit() throws Exception {
    Path file = Files.writeString(directory.resolve("policies.yaml"), policy("bulkhead: 9"));
    try (RunningJvm courier = Jvm.of(Courier.class).policy(file).start()) {
      for (int i = 0; i < CALLERS; i++) {
        ask(courier, "start " + dependency.url("/"));
      }
      Random random = new Random(1);
      int invalid = 0;
      for (int round = 1; round <= RELOADS; round++) {
        String text =
            policy(
                "timeout: %ds, retry: %s, breaker: %s, mode: %s, bulkhead: {max-concurrent: %d, max-wait: 1m}"
                    .formatted(
                        60 + round,
                        random.nextBoolean(),
                        random.nextBoolean(),
                        List.of("enforce", "enforce", "observe", "off").get(random.nextInt(4)),
                        1 + random.nextInt(6)));
        invalid += change(file, text, round) ? 0 : 1;
        List<Long> expected = List.of((long) round - invalid, (long) invalid);
        Eventually.patiently(
            "the reload is counted",
            () ->
                expected.equals(
                    List.of(metric(port, "reloads_total"), metric(port, "failed_reloads_total"))));
      }
      assertThat(ask(courier, "stop")).isEqualTo(dependency.requests + " []");
      System.out.println(
          RELOADS
              + " reloads, "
              + invalid
              + " of them invalid, during "
              + dependency.requests
              + " calls");
      assertThat(metric(port, "waiting_calls")).isZero();
      assertExactlyTwoPermits(courier, file);
    }
  }

  /** Returns whether it leaves a valid file. */
  private boolean change(Path file, String text, int round) throws Exception {
    String half = text.substring(0, text.indexOf("retry"));
    switch (round % 5) {
      case 0 -> replace(file, text);
      case 1 -> Files.writeString(file, half);
      case 2 -> Files.writeString(file, text);
      case 3 -> replace(file, text.replace("timeout", "timeuot"));
      default -> {
        // As Kubernetes swaps a ConfigMap.
        Path target = Files.writeString(directory.resolve("version" + round), text);
        Files.move(
            Files.createSymbolicLink(directory.resolve("link"), target),
            file,
            StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return round % 5 != 1 && round % 5 != 3;
  }

  private void assertExactlyTwoPermits(RunningJvm courier, Path file) throws Exception {
    long reloads = metric(port, "reloads_total");
    replace(file, policy("bulkhead: 2"));
    Eventually.patiently("the file is reloaded", () -> metric(port, "reloads_total") > reloads);
    for (int held = 0; held < 2; held++) {
      assertThat(ask(courier, "get " + dependency.url("/"))).isEqualTo("ok");
      long before = dependency.requests.get();
      ask(courier, "start " + dependency.url("/hang"));
      Eventually.patiently("the call has arrived", () -> dependency.requests.get() > before);
    }
    assertThat(ask(courier, "get " + dependency.url("/"))).contains("seawall: bulkhead");
  }

  @Test
  void theStepsForAnIncidentWorkWithNoRestart() throws Exception {
    Path file = Files.writeString(directory.resolve("policies.yaml"), policy("breaker: on"));
    String call = "get " + dependency.url("/");
    try (RunningJvm courier = Jvm.of(Courier.class).policy(file).start()) {
      assertThat(ask(courier, call)).isEqualTo("ok");
      replace(file, policy("breaker: {force: open}"));
      Eventually.patiently(
          "the breaker is open", () -> ask(courier, call).contains("seawall: breaker"));
      Files.delete(file);
      Eventually.patiently("the file is missed", () -> metric(port, "policy_file_valid") == 0);
      assertThat(ask(courier, call)).contains("seawall: breaker");
      replace(file, "mode: off\n" + policy("breaker: {force: open}"));
      Eventually.patiently("the agent is off", () -> ask(courier, call).equals("ok"));
    }
  }

  private String policy(String sections) {
    return "metrics: " + port + "\npolicies: [{name: all, " + sections + "}]\n";
  }
}
