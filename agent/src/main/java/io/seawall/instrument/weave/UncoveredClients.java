package io.seawall.instrument.weave;

import io.seawall.instrument.hook.Client;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises the classes of the clients that a policy for a host alone does not cover. */
public final class UncoveredClients {
  /** Covered clients load these too, so it is a class that mentions one that gives Netty away. */
  static final List<String> NETTY_CLIENTS =
      Arrays.asList("io/netty/bootstrap/Bootstrap", "reactor/netty/tcp/TcpClient");

  /**
   * The packages whose use of Netty is no client of its own. gRPC's has a relocated copy too.
   * Vert.x's servers load classes that mention Netty's client, so its clients have a telltale.
   */
  private static final String[] KNOWN_NETTY_USERS = {
    "io/netty/", "reactor/netty/", "io/grpc/", "io/lettuce/", "io/vertx/core/"
  };

  private final TypeScan nettyClients = new TypeScan(NETTY_CLIENTS);
  private final Map<String, OtherClient> byTelltale = new HashMap<>();

  /** A build that shades a library changes the beginning of its names and keeps their ends. */
  private final Map<String, OtherClient> relocatedByEnding = new HashMap<>();

  private final Set<String> covered = new HashSet<>();

  /** A covered client takes precedence over its entry here. */
  public UncoveredClients(List<Client> clients) {
    for (OtherClient other : OtherClient.ALL) {
      for (String telltale : other.telltales) {
        byTelltale.put(telltale, other);
      }
    }
    relocatedByEnding.put("/netty/bootstrap/Bootstrap", OtherClient.call("a relocated Netty"));
    for (Client client : clients) {
      covered.addAll(client.telltales().keySet());
      for (String ending : client.telltales().values()) {
        String name = "a relocated " + client.name();
        relocatedByEnding.put(
            ending, client.hasBlockingSockets() ? OtherClient.tcp(name) : OtherClient.call(name));
      }
    }
  }

  /** The client that this class gives away, or null. Several classes may give the same name. */
  public @Nullable OtherClient of(String internalClassName) {
    if (covered.contains(internalClassName)) {
      return null;
    }
    OtherClient known = byTelltale.get(internalClassName);
    if (known != null) {
      return known;
    }
    for (Map.Entry<String, OtherClient> relocated : relocatedByEnding.entrySet()) {
      if (internalClassName.endsWith(relocated.getKey())) {
        return isKnownNettyUser(internalClassName) ? null : relocated.getValue();
      }
    }
    return null;
  }

  /** The client that this class's code gives away, or null. */
  public @Nullable OtherClient usedBy(String internalClassName, byte[] classFile) {
    return !isKnownNettyUser(internalClassName) && nettyClients.findsAnyIn(classFile)
        ? OtherClient.NETTY
        : null;
  }

  private static boolean isKnownNettyUser(String internalClassName) {
    for (String prefix : KNOWN_NETTY_USERS) {
      if (internalClassName.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
