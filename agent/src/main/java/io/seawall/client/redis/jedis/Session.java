package io.seawall.client.redis.jedis;

import io.seawall.client.redis.Verb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The login and the database of one connection. Jedis reconnects by itself once a timeout has
 * closed its socket, but since 4.0 it restores neither, and would go on to write to database 0.
 */
final class Session {
  private final Map<String, byte[]> logins = new LinkedHashMap<>(4);
  private final Map<String, byte[]> settings = new LinkedHashMap<>(4);
  private boolean known;
  private @Nullable Runnable ifAccepted;

  /** {@code known} is false for a connection whose beginning went unseen. */
  Session(boolean known) {
    this.known = known;
  }

  /** Only a command that is sent {@code alone} can be told from its reply. */
  void sending(Request request, boolean alone) {
    if (!request.verb.setsUp()) {
      known &= request.verb != Verb.PIN;
    } else if (alone) {
      Map<String, byte[]> kept = request.verb == Verb.LOG_IN ? logins : settings;
      String name = request.name;
      byte[] command = request.encoded();
      ifAccepted =
          () -> {
            kept.remove(name);
            kept.put(name, command);
          };
    } else {
      known = false;
    }
  }

  void answered(boolean accepted) {
    if (accepted && ifAccepted != null) {
      ifAccepted.run();
    }
    ifAccepted = null;
  }

  boolean canBeRestored() {
    return known;
  }

  /** What to send on a new socket, in order. */
  List<byte[]> commands() {
    List<byte[]> commands = new ArrayList<>(logins.values());
    commands.addAll(settings.values());
    return commands;
  }
}
