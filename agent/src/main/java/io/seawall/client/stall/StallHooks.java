package io.seawall.client.stall;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Every way in which bytes, or their end, leave one of the JDK's sockets. */
public final class StallHooks {
  private static final String CHANNEL = "sun/nio/ch/SocketChannelImpl";

  // The sockets of Java 13 and later, and those before.
  private static final String SOCKET = "sun/nio/ch/NioSocketImpl";
  private static final String OLD_SOCKET = "java/net/AbstractPlainSocketImpl";

  enum Operation {
    WRITE,
    TRANSFER,
    SHUT_DOWN,
    CLOSE
  }

  private StallHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.stall.StallAdapter",
        "java.net.Socket",
        Arrays.asList(
            around(SOCKET, "write", "([BII)V", Operation.WRITE),
            around("java/net/SocketOutputStream", "socketWrite", "([BII)V", Operation.WRITE),
            around(CHANNEL, "write", "(Ljava/nio/ByteBuffer;)I", Operation.WRITE),
            around(CHANNEL, "write", "([Ljava/nio/ByteBuffer;II)J", Operation.WRITE),
            around(CHANNEL, "blockingWriteFully", "([BII)V", Operation.WRITE),
            around(
                "sun/nio/ch/FileChannelImpl",
                "transferTo",
                "(JJLjava/nio/channels/WritableByteChannel;)J",
                Operation.TRANSFER),
            around(SOCKET, "shutdownOutput", "()V", Operation.SHUT_DOWN),
            around(OLD_SOCKET, "shutdownOutput", "()V", Operation.SHUT_DOWN),
            around(
                CHANNEL,
                "shutdownOutput",
                "()Ljava/nio/channels/SocketChannel;",
                Operation.SHUT_DOWN),
            closing(SOCKET, "close"),
            closing(OLD_SOCKET, "close"),
            closing(CHANNEL, "implCloseSelectableChannel")));
  }

  private static Hook around(String owner, String name, String descriptor, Operation operation) {
    return Hook.around(owner, name, descriptor, operation)
        .withPrologueIn(owner)
        .asProtected()
        .onlyInADrill();
  }

  private static Hook closing(String owner, String name) {
    return Hook.notice(owner, name, "()V", Operation.CLOSE).onlyInADrill();
  }
}
