package io.seawall.guard.route;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.PolicyReader;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final List<String> KEYS =
      List.of(
          "host: a",
          "host: b",
          "method: POST",
          "path: /",
          "path: /x",
          "path: /x/**",
          "path: [/xy/*, /y]",
          "path: '**/z'",
          "path: /*/y",
          "class: io.seawall.guard.route.PlanTest",
          "class: org.junit.**",
          "class: com.absent.**");
  private static final List<String> CALLERS = List.of(PlanTest.class.getName(), "org.junit.Engine");

  @Test
  void itsShortCutsFindWhatTryingEveryPolicyInTurnDoes() throws Exception {
    Random random = new Random(3);
    Destination destination = Destination.http("a", 80);
    for (int round = 0; round < 300; round++) {
      List<Policy> policies =
          PolicyReader.parse(
                  IntStream.range(0, 1 + random.nextInt(20))
                      .mapToObj(i -> "{name: p" + i + ", match: {" + keys(random) + "}}")
                      .collect(joining(", ", "policies: [", "]")))
              .policies;
      Plan plan = new Plan(new Rules(policies, List.of(), null, null), destination, null);
      for (String path : List.of("", "/", "/x", "/xy", "/xy/z", "/x/y", "/y", "/q/r/z")) {
        String method = random.nextBoolean() ? "GET" : "POST";
        Candidate found =
            plan.first(method, path, random.nextBoolean() ? CALLERS.get(0) : null, null);
        assertThat(found == null ? null : found.policy)
            .isSameAs(
                policies.stream()
                    .filter(
                        policy ->
                            policy.match.failedKey(destination, method, path, CALLERS) == null)
                    .findFirst()
                    .orElse(null));
      }
    }
  }

  private static String keys(Random random) {
    Map<String, String> byName = new TreeMap<>();
    random
        .ints(3, 0, KEYS.size())
        .mapToObj(KEYS::get)
        .forEach(key -> byName.put(key.substring(0, 4), key));
    return String.join(", ", byName.values());
  }
}
