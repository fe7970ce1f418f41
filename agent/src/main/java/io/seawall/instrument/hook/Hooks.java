package io.seawall.instrument.hook;

import java.util.ArrayList;
import java.util.List;

/** Every client's hooks. Rewritten code names a hook by its place in this table. */
public final class Hooks {
  public final List<Client> clients;

  private final List<Hook> hooks = new ArrayList<>();
  private final List<Client> owners = new ArrayList<>();

  public Hooks(List<Client> clients) {
    this.clients = clients;
    for (Client client : clients) {
      for (Hook hook : client.hooks) {
        hooks.add(hook);
        owners.add(client);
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
    return owners.get(id);
  }
}
