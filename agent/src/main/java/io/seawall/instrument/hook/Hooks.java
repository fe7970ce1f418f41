package io.seawall.instrument.hook;

import java.util.ArrayList;
import java.util.List;

/** Every client's hooks. Rewritten code names a hook by its place in this table. */
public final class Hooks {
  public final List<Client> clients;

  private final Hook[] hooks;
  private final List<Client> owners = new ArrayList<>();

  public Hooks(List<Client> clients) {
    this.clients = clients;
    List<Hook> all = new ArrayList<>();
    for (Client client : clients) {
      for (Hook hook : client.hooks) {
        all.add(hook);
        owners.add(client);
      }
    }
    hooks = all.toArray(new Hook[0]);
  }

  public int size() {
    return hooks.length;
  }

  public Hook get(int id) {
    return hooks[id];
  }

  Client clientOf(int id) {
    return owners.get(id);
  }
}
