package io.seawall.instrument.hook;

import java.util.ArrayList;
import java.util.List;

/** Every client's hooks. Rewritten code names a hook by its place in this table. */
public final class Hooks {
  private final List<Hook> hooks = new ArrayList<>();
  private final List<Client> clients = new ArrayList<>();

  public Hooks(List<Client> all) {
    for (Client client : all) {
      for (Hook hook : client.hooks) {
        hooks.add(hook);
        clients.add(client);
      }
    }
  }

  public int size() {
    return hooks.size();
  }

  public Hook get(int id) {
    return hooks.get(id);
  }

  Client clientOf(int id) {
    return clients.get(id);
  }
}
