package io.seawall.it.soak;

import io.seawall.it.soak.Servers.Client;
import io.seawall.it.support.Drills;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Breaks and heals the servers, changes the policy and runs drills, as the seed decides. */
final class Chaos {
  private static final int SPELLS_BETWEEN_DRILLS = 25;

  final List<Drills.Verdict> drills = new ArrayList<>();

  private final Random random;
  private final Servers servers;
  private final RunningBank bank;
  private final List<Client> drillOrder;
  private int spells;

  Chaos(long seed, Servers servers, RunningBank bank) {
    this.random = new Random(seed);
    this.servers = servers;
    this.bank = bank;
    drillOrder = new ArrayList<>(servers.clients);
    Collections.shuffle(drillOrder, random);
  }

  /** The bank starts work only once the long timeouts of its rest are gone. */
  void wake() throws Exception {
    reload();
    bank.awaitReload();
    bank.ask("start");
  }

  /** Each spell has a fault at every destination for up to 3 s, and then up to 3 s of health. */
  void rage(Duration duration) throws Exception {
    for (long left = duration.toMillis(); left > 0; ) {
      for (Destination destination : servers.destinations) {
        destination.fail(random);
      }
      left -= pause();
      servers.heal();
      left -= pause();
      if (spells++ % SPELLS_BETWEEN_DRILLS == 0) {
        drill();
      }
    }
  }

  int faults() {
    return spells * servers.destinations.size();
  }

  /** One pause in four has a change of the policy file somewhere in it. */
  private int pause() throws Exception {
    int millis = 200 + random.nextInt(2800);
    int before = random.nextInt(millis);
    Thread.sleep(before);
    if (random.nextInt(4) == 0) {
      reload();
    }
    Thread.sleep(millis - before);
    return millis;
  }

  private void reload() throws Exception {
    bank.awaitReload();
    bank.policy.vary(random);
  }

  private void drill() throws Exception {
    // A reload would end the drill.
    bank.awaitReload();
    Client client = drillOrder.get(drills.size() % drillOrder.size());
    drills.add(Drills.run(bank.jvm.pid(), client.port(), "4s"));
  }
}
