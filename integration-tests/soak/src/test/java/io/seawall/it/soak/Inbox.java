package io.seawall.it.soak;

import com.example.bank.Client;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The writes that reached a server, however it then answered. */
final class Inbox {
  private final Queue<Integer> stored = new ConcurrentLinkedQueue<>();

  /** A text that was altered is stored under a negative number, which no books will explain. */
  void store(String text) {
    int id = Integer.parseInt("0" + text.split(";", 2)[0]);
    stored.add(text.equals(Client.text(id)) ? id : -id);
  }

  List<Integer> stored() {
    return List.copyOf(stored);
  }
}
