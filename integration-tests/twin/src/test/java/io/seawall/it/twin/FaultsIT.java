package io.seawall.it.twin;

import static io.seawall.it.twin.app.Scenario.ACKNOWLEDGED;
import static io.seawall.it.twin.app.Scenario.SENT;
import static io.seawall.it.twin.app.Scenario.TIGHT_TIMEOUT_MILLIS;
import static io.seawall.it.twin.app.Scenario.WRONG_ANSWER;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Contract;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.twin.app.Application;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Under faults the runs cannot be alike, but two things hold whatever the timing: no order arrives
 * more often than it was placed, and every order that was acknowledged has arrived.
 */
@Contract
final class FaultsIT {
  /** It has no breaker, which would spare most orders the faults. */
  private static final String TIGHT =
      """
      timeout: %dms
      retry: {attempts: 3, backoff: 5ms, statements: true, budget: off, methods: [%%s]}
      """
          .formatted(TIGHT_TIMEOUT_MILLIS);

  private static final Map<String, List<Consumer<FaultProxy>>> NETWORKS =
      Map.of("onASlowNetwork", Chaos.SLOW, "onABrokenNetwork", Chaos.BROKEN);

  private record Round(String name, Stage stage, List<String> notes) {
    List<String> noted(String what) {
      return notes.stream()
          .filter(note -> note.startsWith(what + ": "))
          .map(note -> note.substring(what.length() + 2))
          .toList();
    }
  }

  static Stream<Subject> subjects() {
    return TwinIT.subjects().filter(s -> s instanceof Client || Database.ON_SERVERS.contains(s));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("subjects")
  void noOrderIsDoubledOrLost(Subject subject) throws Exception {
    List<String> violations = violations(subject, TIGHT.formatted("GET"));
    assertThat(violations)
        .withFailMessage("Seed %d:%n%s", Run.SEED, String.join("\n", violations))
        .isEmpty();
  }

  @Test
  void aPolicyThatRepeatsWritesIsFound() throws Exception {
    assertThat(violations(Client.APACHE_4, TIGHT.formatted("POST, PUT")))
        .anyMatch(violation -> violation.contains("arrived 2 times"));
  }

  private static List<String> violations(Subject subject, String policy) throws Exception {
    try (Run run = new Run(subject, policy)) {
      List<Round> rounds = new ArrayList<>();
      for (String way : subject.ways()) {
        for (Method method : Run.casesOf(subject.orders(), ".*")) {
          String network = method.getName();
          String name =
              String.join(
                  ", ",
                  subject.toString(),
                  way,
                  method.getDeclaringClass().getSimpleName(),
                  network);
          long seed = Run.SEED + name.hashCode();
          Stage stage = run.newStage(way);
          try (Chaos chaos = new Chaos(stage.proxy(), NETWORKS.get(network), seed)) {
            run.play(method, stage, seed)
                .ifPresent(seen -> rounds.add(new Round(name, stage, seen)));
          }
        }
      }
      Map<String, List<String>> notes = rounds.stream().collect(toMap(Round::name, Round::notes));
      new Transcript(new TreeMap<>(notes), List.of()).save(subject + "-faults.txt");
      checkThatItWasATest(subject, rounds, run.finish());
      List<String> violations = new ArrayList<>();
      for (Round round : rounds) {
        violations.addAll(violations(round));
      }
      return violations;
    }
  }

  private static void checkThatItWasATest(Subject subject, List<Round> rounds, Report report) {
    long sent = rounds.stream().mapToLong(r -> r.noted(SENT).size()).sum();
    long acknowledged = rounds.stream().mapToLong(r -> r.noted(ACKNOWLEDGED).size()).sum();
    long timeouts = rounds.stream().mapToLong(r -> report.count("timeouts", r.stage())).sum();
    long retries = rounds.stream().mapToLong(r -> report.count("retries", r.stage())).sum();
    System.out.printf(
        "%s: %d orders, %d acknowledged, %d timeouts, %d retries%n",
        subject, sent, acknowledged, timeouts, retries);
    assertThat(rounds.stream().flatMap(round -> round.noted(Application.UNCAUGHT).stream()))
        .isEmpty();
    assertThat(acknowledged).as("acknowledged orders").isPositive();
    assertThat(timeouts).as("timeouts").isPositive();
  }

  private static List<String> violations(Round round) throws Exception {
    List<String> arrived = round.stage().orders();
    List<String> violations = new ArrayList<>(round.noted(WRONG_ANSWER));
    for (String order : round.noted(SENT)) {
      int times = Collections.frequency(arrived, order);
      boolean acknowledged = round.noted(ACKNOWLEDGED).contains(order);
      if (times > 1 || (times == 0 && acknowledged)) {
        List<String> story =
            round.notes().stream().filter(note -> note.matches(".*\\b" + order + "\\b.*")).toList();
        violations.add(
            "%s: %s arrived %d times after %s".formatted(round.name(), order, times, story));
      }
    }
    return violations;
  }
}
