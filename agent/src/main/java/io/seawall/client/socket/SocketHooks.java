package io.seawall.client.socket;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where the JDK's sockets announce that they connect. */
public final class SocketHooks {
  private static final String CHANNEL = "sun/nio/ch/SocketChannelImpl";

  private enum Operation {
    CONNECT
  }

  private SocketHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.socket.SocketAdapter",
        "java.net.Socket",
        Arrays.asList(
            connect("java/net/Socket", "connect", "(Ljava/net/SocketAddress;I)V"),
            connect(CHANNEL, "connect", "(Ljava/net/SocketAddress;)Z"),
            // What a channel's socket() calls on Java 17 and later.
            connect(CHANNEL, "blockingConnect", "(Ljava/net/SocketAddress;J)V")));
  }

  private static Hook connect(String owner, String name, String descriptor) {
    return Hook.notice(owner, name, descriptor, Operation.CONNECT);
  }
}
