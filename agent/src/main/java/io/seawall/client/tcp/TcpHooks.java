package io.seawall.client.tcp;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where a thread waits on one of the JDK's sockets. Each version has only some of these. */
public final class TcpHooks {
  private static final String SOCKET = "java/net/Socket";
  private static final String INPUT = "java/io/InputStream";
  private static final String OUTPUT = "java/io/OutputStream";
  private static final String CHANNEL = "java/nio/channels/SocketChannel";
  private static final String CHANNEL_IMPL = "sun/nio/ch/SocketChannelImpl";
  private static final String ADAPTOR = "sun/nio/ch/SocketAdaptor";
  private static final String TLS = "sun/security/ssl/SSLSocketImpl";

  // The streams of Java 8 and 11, and those of later versions.
  private static final String OLD_INPUT = "java/net/SocketInputStream";
  private static final String OLD_OUTPUT = "java/net/SocketOutputStream";
  private static final String NEW_INPUT = SOCKET + "$SocketInputStream";
  private static final String NEW_OUTPUT = SOCKET + "$SocketOutputStream";

  private static final String ADDRESS = "Ljava/net/SocketAddress;";
  private static final String BUFFER = "Ljava/nio/ByteBuffer;";

  enum Operation {
    CONNECT,
    READ,
    WRITE,
    ANNOUNCE_CONNECT,
    BEGIN_TLS,
    HANDSHAKE,
    READ_TLS,
    WRITE_TLS,
    END_TLS
  }

  private TcpHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.tcp.TcpAdapter",
        "java.net.Socket",
        Arrays.asList(
            hook(SOCKET, "connect", "(" + ADDRESS + "I)V", Operation.CONNECT, SOCKET, TLS, ADAPTOR),
            hook(INPUT, "read", "([BII)I", Operation.READ, OLD_INPUT, NEW_INPUT),
            hook(OUTPUT, "write", "([BII)V", Operation.WRITE, OLD_OUTPUT, NEW_OUTPUT),
            hook(OUTPUT, "write", "([B)V", Operation.WRITE, OLD_OUTPUT),
            hook(OUTPUT, "write", "(I)V", Operation.WRITE, OLD_OUTPUT),
            onChannel("connect", "(" + ADDRESS + ")Z", Operation.CONNECT),
            onChannel("read", "(" + BUFFER + ")I", Operation.READ),
            onChannel("read", "([" + BUFFER + "II)J", Operation.READ),
            onChannel("write", "(" + BUFFER + ")I", Operation.WRITE),
            onChannel("write", "([" + BUFFER + "II)J", Operation.WRITE),
            // What the streams of a channel's socket() wait in.
            hidden(ADAPTOR + "$SocketInputStream", "read", "(" + BUFFER + ")I", Operation.READ),
            hidden(CHANNEL_IMPL, "blockingRead", "([BIIJ)I", Operation.READ),
            hidden(CHANNEL_IMPL, "blockingWriteFully", "([BII)V", Operation.WRITE),
            // These also show the connects that the prologues above pass over.
            notice(SOCKET, "connect", "(" + ADDRESS + "I)V", Operation.ANNOUNCE_CONNECT),
            notice(CHANNEL_IMPL, "connect", "(" + ADDRESS + ")Z", Operation.ANNOUNCE_CONNECT),
            notice(
                CHANNEL_IMPL, "blockingConnect", "(" + ADDRESS + "J)V", Operation.ANNOUNCE_CONNECT),
            notice(TLS, "doneConnect", "()V", Operation.BEGIN_TLS),
            hidden(TLS, "readHandshakeRecord", "()I", Operation.HANDSHAKE),
            hidden(TLS, "waitForClose", "()V", Operation.END_TLS),
            hook(INPUT, "read", "([BII)I", Operation.READ_TLS, TLS + "$AppInputStream"),
            hook(OUTPUT, "write", "([BII)V", Operation.WRITE_TLS, TLS + "$AppOutputStream")));
  }

  private static Hook notice(String owner, String name, String descriptor, Operation operation) {
    return Hook.notice(owner, name, descriptor, operation).onlyWhileWatchingSockets();
  }

  private static Hook onChannel(String name, String descriptor, Operation operation) {
    return hook(CHANNEL, name, descriptor, operation, CHANNEL_IMPL);
  }

  private static Hook hidden(String owner, String name, String descriptor, Operation operation) {
    return hook(owner, name, descriptor, operation, owner).asProtected();
  }

  private static Hook hook(
      String owner, String name, String descriptor, Operation operation, String... classes) {
    return Hook.around(owner, name, descriptor, operation)
        .withPrologueIn(classes)
        .onlyWhileWatchingSockets();
  }
}
