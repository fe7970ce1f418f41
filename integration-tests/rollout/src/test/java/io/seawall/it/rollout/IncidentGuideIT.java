package io.seawall.it.rollout;

import static io.seawall.it.rollout.HungPool.POOL;
import static io.seawall.it.rollout.Operator.output;
import static io.seawall.it.rollout.Operator.waiting;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/incident.md, as written and in order, on a service that hangs. */
final class IncidentGuideIT {
  private static final String JAR = "java -jar seawall-agent.jar ";

  @TempDir Path directory;
  private final Postgres postgres = Postgres.shared();
  private final String name = postgres.createDatabase();
  private final String guide = Files.readString(Jvm.ROOT.resolve("docs/incident.md"));
  private final Queue<String> commands =
      new ArrayDeque<>(guide.lines().filter(line -> line.startsWith(JAR)).toList());
  private Map<String, Object> ours;

  IncidentGuideIT() throws Exception {}

  @Test
  void leadsFromAHungPoolToAProvenPolicy() throws Exception {
    String policy =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(guide)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    Path file = Files.writeString(directory.resolve("policies.yaml"), policy);
    try (FaultProxy network = new FaultProxy(postgres.port());
        Dependency partner = new Dependency();
        Store store =
            new Store(Store.jvm(partner.url("/"), "key", postgres.url(network.port(), name)))) {
      String database = "127.0.0.1:" + network.port();
      ours = Map.of("4711", store.pid(), "db:5432", database, "policies.yaml", file);
      CompletableFuture<String> hung = HungPool.hang(store, network, name, "0.01");

      assertThat(waiting(runNext(), database)).contains(POOL + " waiting", "phase answer");
      assertThat(runNext()).startsWith("Attached");
      assertThat(hung).isNotDone();
      assertThat(runNext("--yes")).contains("Reset " + POOL + " connections.");
      assertThat(hung).succeedsWithin(30, SECONDS);
      assertThat(store.get("billing/JPA/0")).doesNotContain("Exception");

      FutureTask<String> drill = new FutureTask<>(() -> runNext("--yes"));
      new Thread(drill).start();
      // The store saves each argument as a key, so no two may be spelt alike.
      for (int serial = 1; !drill.isDone(); serial++) {
        store.get("billing/JPA/0e-" + serial);
        Thread.sleep(20);
      }
      assertThat(drill.get()).contains("PASS");
    }
    assertThat(commands).isEmpty();
  }

  private String runNext(String... more) throws Exception {
    Stream<Object> words =
        Stream.of(commands.remove().substring(JAR.length()).split(" "))
            .map(word -> ours.getOrDefault(word, word));
    return output(Stream.concat(words, Stream.of(more)).toArray());
  }
}
