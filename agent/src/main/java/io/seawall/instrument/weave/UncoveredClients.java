package io.seawall.instrument.weave;

import io.seawall.instrument.hook.Client;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The remote clients that Seawall does not protect. Each is known by a class of its implementation,
 * since frameworks load a client's public type merely to see whether it is there.
 */
public final class UncoveredClients {
  /** Covered clients load these too, so it is a class that mentions one that gives Netty away. */
  static final List<String> NETTY_CLIENTS =
      Arrays.asList("io/netty/bootstrap/Bootstrap", "reactor/netty/tcp/TcpClient");

  /** The packages whose use of Netty is no client of its own. gRPC's has a relocated copy too. */
  private static final String[] KNOWN_NETTY_USERS = {"io/netty/", "reactor/netty/", "io/grpc/"};

  private static final String NETTY = "Netty";

  private final TypeScan nettyClients = new TypeScan(NETTY_CLIENTS);
  private final Map<String, String> names = new HashMap<>();

  /** A build that shades a library changes the beginning of its names and keeps their ends. */
  private final Map<String, String> relocatedByEnding = new HashMap<>();

  private final Set<String> covered = new HashSet<>();

  /** A covered client takes precedence over its entry here. */
  public UncoveredClients(List<Client> clients) {
    addWellKnown();
    for (Client client : clients) {
      covered.addAll(client.telltales().keySet());
      for (String ending : client.telltales().values()) {
        relocatedByEnding.put(ending, "a relocated " + client.name());
      }
    }
  }

  /** The client that this class gives away, or null. Several classes may give the same name. */
  public @Nullable String nameOf(String internalClassName) {
    if (covered.contains(internalClassName)) {
      return null;
    }
    String name = names.get(internalClassName);
    if (name != null) {
      return name;
    }
    for (Map.Entry<String, String> relocated : relocatedByEnding.entrySet()) {
      if (internalClassName.endsWith(relocated.getKey())) {
        return isKnownNettyUser(internalClassName) ? null : relocated.getValue();
      }
    }
    return null;
  }

  /** The client that this class's code gives away, or null. */
  public @Nullable String usedBy(String internalClassName, byte[] classFile) {
    return !isKnownNettyUser(internalClassName) && nettyClients.findsAnyIn(classFile)
        ? NETTY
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

  private void addWellKnown() {
    relocatedByEnding.put("/netty/bootstrap/Bootstrap", "a relocated Netty");
    add(NETTY, "org/jboss/netty/bootstrap/ClientBootstrap");
    add(
        "Jetty HttpClient",
        "org/eclipse/jetty/client/HttpDestination",
        "org/eclipse/jetty/client/transport/HttpDestination");
    add("DefaultHttpAsyncClient", "org/apache/http/impl/nio/client/DefaultAsyncRequestDirector");
    add("Commons HttpClient 3", "org/apache/commons/httpclient/HttpMethodDirector");
    add("OkHttp 2", "com/squareup/okhttp/Call", "com/squareup/okhttp/internal/http/HttpEngine");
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

  private void add(String client, String... classes) {
    for (String name : classes) {
      names.put(name, client);
    }
  }
}
