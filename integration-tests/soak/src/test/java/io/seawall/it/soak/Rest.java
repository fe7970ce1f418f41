package io.seawall.it.soak;

import io.seawall.it.soak.Servers.Client;
import io.seawall.it.support.Eventually;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bank with no work to do, and for each limit how many of its permits are not back. */
record Rest(int threads, int descriptors, int heapKb, Map<String, Integer> missingPermits) {
  /** Fails unless every client works again. */
  static Rest take(Servers servers, RunningBank bank) throws Exception {
    bank.awaitReload();
    bank.policy.relax();
    bank.awaitReload();
    for (Client client : servers.clients) {
      for (String verb : List.of("/write", "/read")) {
        Eventually.patiently(
            client.name() + " works again",
            () -> bank.request("/probe/" + client.name() + verb).join().startsWith("done"));
      }
    }
    bank.ask("stop");
    Map<String, Integer> missing = new Crowds(servers, bank).countMissingPermits();
    int[] census =
        Stream.of(bank.ask("census").split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    return new Rest(census[0], census[1], census[2], missing);
  }
}
