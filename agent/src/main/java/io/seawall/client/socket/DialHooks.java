package io.seawall.client.socket;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where the JDK looks up a name and waits for a connect. */
public final class DialHooks {
  private static final String SOCKET = "java/net/Socket";
  private static final String URL_CLIENT = "sun/net/www/http/HttpClient";
  private static final String ADDRESSES = "[Ljava/net/InetAddress;";

  /** Reached only when the cache has no answer. Early updates of Java 8 do not have it. */
  private static final String LOOK_UP = "java/net/InetAddress$NameServiceAddresses";

  /** A cached answer under {@code networkaddress.cache.stale.ttl}, since Java 21. */
  private static final String REFRESH = "java/net/InetAddress$ValidCachedLookup";

  enum Operation {
    LOOK_UP,
    REFRESH,
    FOUND,
    CONNECT,
    OPEN_SERVER
  }

  private DialHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.socket.DialAdapter",
        "java.net.Socket",
        Arrays.asList(
            answerOf(LOOK_UP, Operation.LOOK_UP),
            answerOf(REFRESH, Operation.REFRESH),
            // It returns a copy of what is cached, and getByName takes the first of that.
            Hook.result(
                    "java/net/InetAddress",
                    "getAllByName",
                    "(Ljava/lang/String;)" + ADDRESSES,
                    Operation.FOUND)
                .onlyWhileDialing(),
            Hook.around(SOCKET, "connect", "(Ljava/net/SocketAddress;I)V", Operation.CONNECT)
                .withPrologueIn(
                    SOCKET, "sun/security/ssl/SSLSocketImpl", "sun/nio/ch/SocketAdaptor")
                .onlyWhileDialing(),
            // For HttpURLConnection.
            Hook.around(URL_CLIENT, "openServer", "(Ljava/lang/String;I)V", Operation.OPEN_SERVER)
                .asProtected()
                .withPrologueIn(URL_CLIENT)
                .onlyWhileDialing()));
  }

  private static Hook answerOf(String type, Operation operation) {
    return Hook.around(type, "get", "()" + ADDRESSES, operation)
        .asProtected()
        .withPrologueIn(type)
        .onlyWhileDialing();
  }
}
