package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;

import io.seawall.jvm.JdkInternals;
import io.seawall.log.Log;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.Map;

/** The client's shared HTTP/2 connections, which it goes on using even when they are dead. */
final class Http2Pool {
  private Http2Pool() {}

  /** Sends later requests over a new connection. Streams in flight finish on the old one. */
  static void retireConnection(HttpClient client, URI uri) {
    String host = uri.getHost().replace("[", "").replace("]", "");
    String address = ":" + host + ":" + JdkAdapter.portOf(uri) + ";";
    try {
      Map<?, ?> connections =
          (Map<?, ?>) read(read(read(client, "impl"), "client2"), "connections");
      for (Map.Entry<?, ?> entry : connections.entrySet()) {
        if ((entry.getKey() + ";").contains(address)) {
          Object connection = entry.getValue();
          JdkInternals.method(connection.getClass(), "setFinalStream").invoke(connection);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a dead HTTP/2 connection may be used again", fault);
    }
  }

  private static Object read(Object from, String field) throws ReflectiveOperationException {
    return requireNonNull(JdkInternals.field(from.getClass(), field).get(from));
  }
}
