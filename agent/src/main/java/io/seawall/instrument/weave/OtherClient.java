package io.seawall.instrument.weave;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A well-known client that a policy covers only by naming a protocol or a method. */
public final class OtherClient {
  static final OtherClient NETTY =
      call(
          "Netty",
          "org/jboss/netty/bootstrap/ClientBootstrap",
          "io/vertx/core/net/impl/ChannelProvider",
          "io/vertx/core/net/impl/tcp/ChannelProvider");

  /**
   * Each is known by a class of its implementation, since frameworks load a client's public type
   * merely to see whether it is there. A test holds docs/compatibility.md to this table.
   */
  public static final List<OtherClient> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new OtherClient("grpc", "gRPC"),
              new OtherClient("redis", "Jedis", "redis/clients/jedis/Protocol"),
              new OtherClient("redis", "Lettuce", "io/lettuce/core/protocol/CommandHandler"),
              tcp(
                  "JavaMail",
                  "com/sun/mail/smtp/SMTPTransport",
                  "com/sun/mail/iap/Protocol",
                  "org/eclipse/angus/mail/smtp/SMTPTransport",
                  "org/eclipse/angus/mail/iap/Protocol"),
              tcp("JNDI LDAP", "com/sun/jndi/ldap/LdapClient"),
              tcp("Commons Net", "org/apache/commons/net/SocketClient"),
              tcp("Thrift", "org/apache/thrift/TServiceClient"),
              tcp("Commons HttpClient 3", "org/apache/commons/httpclient/HttpMethodDirector"),
              tcp(
                  "OkHttp 2",
                  "com/squareup/okhttp/Call",
                  "com/squareup/okhttp/internal/http/HttpEngine"),
              // Only scan finds these two, since JMX and every covered client load their classes.
              tcp("RMI"),
              tcp("Socket"),
              call("JSch", "com/jcraft/jsch/Session")
                  .at("com.jcraft.jsch.Session#connect", "com.jcraft.jsch.ChannelSftp#*"),
              call("UnboundID LDAP", "com/unboundid/ldap/sdk/LDAPConnectionReader")
                  .at(
                      "com.unboundid.ldap.sdk.LDAPInterface#*",
                      "com.unboundid.ldap.sdk.LDAPConnection#bind"),
              call(
                      "Jetty HttpClient",
                      "org/eclipse/jetty/client/HttpDestination",
                      "org/eclipse/jetty/client/transport/HttpDestination")
                  .at(
                      "org.eclipse.jetty.client.Request#send",
                      "org.eclipse.jetty.client.api.Request#send"),
              call("AsyncHttpClient", "org/asynchttpclient/DefaultAsyncHttpClient")
                  .at("org.asynchttpclient.netty.NettyResponseFuture#get"),
              call("MongoDB driver", "com/mongodb/internal/connection/InternalStreamConnection")
                  .at("com.mongodb.client.internal.OperationExecutor#execute"),
              call("Kafka client", "org/apache/kafka/clients/NetworkClient")
                  .at(
                      "org.apache.kafka.clients.producer.Producer#send",
                      "org.apache.kafka.clients.producer.Producer#flush",
                      "org.apache.kafka.clients.producer.internals.FutureRecordMetadata#get"),
              call("RabbitMQ client", "com/rabbitmq/client/impl/AMQConnection")
                  .at("com.rabbitmq.client.Channel#waitForConfirms*"),
              call("ActiveMQ client", "org/apache/activemq/ActiveMQConnection")
                  .at("org.apache.activemq.ActiveMQMessageProducer#send"),
              call(
                  "Cassandra driver",
                  "com/datastax/driver/core/SessionManager",
                  "com/datastax/oss/driver/internal/core/session/DefaultSession"),
              call(
                  "DefaultHttpAsyncClient",
                  "org/apache/http/impl/nio/client/DefaultAsyncRequestDirector"),
              call("Vert.x HttpClient", "io/vertx/core/http/impl/HttpClientImpl"),
              call("R2DBC", "io/r2dbc/spi/Statement"),
              NETTY));

  public final String name;

  /** The word for it in a policy. */
  public final String protocol;

  /** For {@code call}. Empty if the client has no method that waits and can be ended. */
  public final List<String> patterns = new ArrayList<>(0);

  final List<String> telltales;

  private OtherClient(String protocol, String name, String... telltales) {
    this.protocol = protocol;
    this.name = name;
    this.telltales = Arrays.asList(telltales);
  }

  static OtherClient tcp(String name, String... telltales) {
    return new OtherClient("tcp", name, telltales);
  }

  static OtherClient call(String name, String... telltales) {
    return new OtherClient("call", name, telltales);
  }

  private OtherClient at(String... methods) {
    Collections.addAll(patterns, methods);
    return this;
  }

  /** Whether only the application's own method around it can be protected. */
  public boolean needsAMethodAroundIt() {
    return protocol.equals("call") && patterns.isEmpty();
  }

  /** What to write in a policy's {@code match}. */
  public String match() {
    if (!protocol.equals("call")) {
      return "protocol: " + protocol;
    }
    String quoted = patterns.isEmpty() ? "your.Class#method" : String.join("\", \"", patterns);
    return patterns.size() > 1 ? "call: [\"" + quoted + "\"]" : "call: \"" + quoted + "\"";
  }

  String warning() {
    return "calls through "
        + name
        + " are not protected"
        + (protocol.equals("call")
            ? " outside the methods that a policy names, as with match: {"
            : " until a policy has match: {")
        + match()
        + "}";
  }
}
