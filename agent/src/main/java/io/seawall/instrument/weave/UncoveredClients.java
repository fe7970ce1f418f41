package io.seawall.instrument.weave;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The remote clients that Seawall does not protect. Each is known by a class of its implementation,
 * since frameworks load a client's public type merely to see whether it is there.
 */
public final class UncoveredClients {
  private static final String OKHTTP = "okhttp3/internal/http/CallServerInterceptor";
  private static final String APACHE4 = "org/apache/http/impl/execchain/MainClientExec";
  private static final String APACHE5 = "org/apache/hc/client5/http/impl/classic/MainClientExec";

  private static final String APACHE4_DIRECTOR =
      "org/apache/http/impl/client/DefaultRequestDirector";
  private static final Map<String, String> NAMES = new HashMap<>();

  static {
    add("Netty", "io/netty/bootstrap/Bootstrap", "org/jboss/netty/bootstrap/ClientBootstrap");
    add("Reactor Netty", "reactor/netty/http/client/HttpClientConnect");
    add("gRPC", "io/grpc/internal/ManagedChannelImpl");
    add(
        "Jetty HttpClient",
        "org/eclipse/jetty/client/HttpDestination",
        "org/eclipse/jetty/client/transport/HttpDestination");
    add(
        "Apache HttpAsyncClient",
        "org/apache/http/impl/nio/client/CloseableHttpAsyncClientBase",
        "org/apache/hc/client5/http/impl/async/AbstractHttpAsyncClientBase");
    add("Commons HttpClient 3", "org/apache/commons/httpclient/HttpMethodDirector");
    add("OkHttp 2", "com/squareup/okhttp/Call");
    add("AsyncHttpClient", "org/asynchttpclient/DefaultAsyncHttpClient");
    add("Vert.x HttpClient", "io/vertx/core/http/impl/HttpClientImpl");
    add("R2DBC", "io/r2dbc/spi/Statement");
    add("Jedis", "redis/clients/jedis/Protocol");
    add("Lettuce", "io/lettuce/core/protocol/CommandHandler");
    add("MongoDB driver", "com/mongodb/internal/connection/InternalStreamConnection");
    add(
        "Cassandra driver",
        "com/datastax/driver/core/SessionManager",
        "com/datastax/oss/driver/internal/core/session/DefaultSession");
    add("Kafka client", "org/apache/kafka/clients/NetworkClient");
    add("RabbitMQ client", "com/rabbitmq/client/impl/AMQConnection");
    add("ActiveMQ client", "org/apache/activemq/ActiveMQConnection");
    add("Thrift", "org/apache/thrift/TServiceClient");
    add("JavaMail", "com/sun/mail/smtp/SMTPTransport", "org/eclipse/angus/mail/smtp/SMTPTransport");
    add("JSch", "com/jcraft/jsch/Session");
    add("Commons Net", "org/apache/commons/net/SocketClient");
    add("JNDI LDAP", "com/sun/jndi/ldap/LdapClient");
  }

  private UncoveredClients() {}

  /** The client that this class gives away, or null. Several classes may give the same name. */
  public static @Nullable String nameOf(String internalClassName) {
    String name = NAMES.get(internalClassName);
    return name != null ? name : relocated(internalClassName);
  }

  /** A build that shades a library changes the beginning of its names and keeps their ends. */
  private static @Nullable String relocated(String name) {
    if (name.endsWith("/internal/http/CallServerInterceptor")) {
      return name.equals(OKHTTP) ? null : "a relocated OkHttp";
    }
    if (name.endsWith("/impl/execchain/MainClientExec")
        || name.endsWith("/impl/classic/MainClientExec")) {
      return name.equals(APACHE4) || name.equals(APACHE5) ? null : "a relocated Apache HttpClient";
    }
    if (name.endsWith("/impl/client/DefaultRequestDirector")) {
      return name.equals(APACHE4_DIRECTOR) ? null : "a relocated Apache HttpClient";
    }
    if (name.endsWith("/internal/http/HttpEngine")) {
      // The engine of OkHttp before 3.4.
      return name.startsWith("okhttp3/") || name.startsWith("com/squareup/okhttp/")
          ? null
          : "a relocated OkHttp";
    }
    return name.endsWith("/netty/bootstrap/Bootstrap") ? "a relocated Netty" : null;
  }

  private static void add(String client, String... classes) {
    for (String name : classes) {
      NAMES.put(name, client);
    }
  }
}
