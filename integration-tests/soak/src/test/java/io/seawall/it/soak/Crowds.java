package io.seawall.it.soak;

import static io.seawall.it.soak.PolicyFile.PERMITS;

import io.seawall.it.soak.Destination.Step;
import io.seawall.it.soak.Servers.Client;
import io.seawall.it.support.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Counts a limit's permits: it holds the server, sends a crowd, and sees how many are let in. */
record Crowds(Servers servers, RunningBank bank) {
  private static final int SURPLUS = 2;
  private static final String TURNED_AWAY = "503|.* bulkhead";

  Map<String, Integer> countMissingPermits() throws Exception {
    // After an outage of the fleet's Redis, a share takes seconds to follow a changed limit.
    Eventually.within(15_000, () -> missing(stall("jdk"), "/probe/jdk/read", PERMITS) == 0);
    // HikariCP checks a connection that has been idle this long, so a stall holds its borrower.
    Thread.sleep(600);
    Map<String, Integer> missing = new TreeMap<>();
    for (Client client : servers.clients) {
      String name = client.name();
      // A socket has no bulkhead, and a stall would hold Jedis in its logins, which pass any.
      if (!name.matches("socket|jedis")) {
        missing.put(name, missing(stall(name), "/probe/" + name + "/read", PERMITS));
      }
    }
    missing.put("grpc writes", missing(stall("grpc"), "/probe/grpc/write", PERMITS));
    missing.put("jedis", missing(servers::pauseJedisWrites, "/probe/jedis/write", PERMITS));
    missing.put("jdbc statements", missing(servers::lockAudit, "/probe/jdbc/read", PERMITS));
    missing.put("inbound", missing(stall("socket"), "/customer/socket/read", PERMITS - 1));
    return missing;
  }

  private Step stall(String client) {
    return servers.client(client).destination().proxy::stall;
  }

  private int missing(Step hold, String path, int permits) throws Exception {
    // A call that draws a dead connection from its pool fails at once, and makes room for another.
    for (int tries = 0; tries < 10; tries++) {
      List<String> admitted = endingsOfTheAdmitted(hold, path, permits + SURPLUS);
      if (admitted.stream().allMatch(ending -> ending.startsWith("done"))) {
        return permits - admitted.size();
      }
    }
    throw new AssertionError("Calls keep failing for " + path);
  }

  private List<String> endingsOfTheAdmitted(Step hold, String path, int size) throws Exception {
    hold.run();
    List<CompletableFuture<String>> crowd = new ArrayList<>();
    while (crowd.size() < size) {
      crowd.add(bank.request(path));
    }
    Eventually.within(5000, () -> crowd.stream().filter(call -> call.isDone()).count() >= SURPLUS);
    // If a permit is missing, one more is about to be turned away.
    Thread.sleep(150);
    servers.heal();
    Stream<String> endings = crowd.stream().map(CompletableFuture::join);
    return endings.filter(ending -> !ending.matches(TURNED_AWAY)).toList();
  }
}
