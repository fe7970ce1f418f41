package io.seawall.fleet.redis;

import io.seawall.policy.destination.HostList;
import io.seawall.policy.settings.FleetSettings;
import io.seawall.policy.settings.RedisUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import redis.clients.jedis.Protocol.Command;

/** Asks the sentinels where the master is. */
final class Sentinels {
  private final FleetSettings fleet;

  /** The one to ask first. */
  private int first;

  Sentinels(FleetSettings fleet) {
    this.fleet = fleet;
  }

  RedisUrl findMaster() throws IOException {
    List<String> failures = new ArrayList<>();
    for (int i = 0; i < fleet.sentinels.size(); i++) {
      RedisUrl sentinel = fleet.sentinels.get(first);
      try {
        return ask(sentinel);
      } catch (IOException failure) {
        failures.add(sentinel + ": " + failure.getMessage());
        doubtLastAnswer();
      }
    }
    throw new IOException("no sentinel names the master (" + String.join("; ", failures) + ")");
  }

  /** A sentinel that is cut off from the others goes on naming the old master. */
  void doubtLastAnswer() {
    first = (first + 1) % fleet.sentinels.size();
  }

  private RedisUrl ask(RedisUrl sentinel) throws IOException {
    try (Session session = new Session(sentinel, fleet.caFile)) {
      List<String> address =
          session.ask(Command.SENTINEL, Arrays.asList("GET-MASTER-ADDR-BY-NAME", fleet.redis.host));
      if (address.size() != 2 || !HostList.isHost(address.get(0))) {
        throw new IOException("it knows no master of this name, which is the host in redis");
      }
      return fleet.redis.at(address.get(0), HostList.port(address.get(1)));
    }
  }

  @Override
  public String toString() {
    return "the master '" + fleet.redis.host + "' of the sentinels " + fleet.sentinels;
  }
}
