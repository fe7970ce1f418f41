package io.seawall.client.grpc.adapter;

import io.grpc.ManagedChannel;
import io.seawall.client.socket.SharedWork;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Destination;
import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * Gives a channel a new connection. Calls in flight finish on the old one, streams too. The channel
 * also forgets its addresses, so this is done only if it is sure to find them again: its server may
 * be merely slow.
 */
final class Replacement {
  private static final int MOST_LOOK_UPS = 8;
  private static final SharedWork LOOK_UPS = new SharedWork("look-up", MOST_LOOK_UPS);

  private Replacement() {}

  /** Never blocks. With no thread for the look-up, it is left to the next timeouts. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for it.
  static void begin(ManagedChannel channel, Destination destination) {
    String name = Internals.dnsNameOf(channel);
    if (name != null) {
      LOOK_UPS.join(
          channel,
          () -> {
            replaceIfResolved(name, channel, destination);
            return null;
          });
    } else if (Internals.targetOf(channel).startsWith("directaddress:")) {
      replace(channel, destination);
    } else {
      keep(destination, "its resolver is not DNS");
    }
  }

  /** The answer stays in the JVM's cache, where gRPC finds it. */
  private static void replaceIfResolved(
      String name, ManagedChannel channel, Destination destination) {
    try {
      InetAddress.getAllByName(name);
      replace(channel, destination);
    } catch (UnknownHostException unresolved) {
      keep(destination, "its name does not resolve");
    }
  }

  private static void replace(ManagedChannel channel, Destination destination) {
    Log.once("a silent connection to " + destination + " is replaced");
    channel.enterIdle();
  }

  private static void keep(Destination destination, String reason) {
    Log.once("a silent connection to " + destination + " is kept, since " + reason);
  }
}
