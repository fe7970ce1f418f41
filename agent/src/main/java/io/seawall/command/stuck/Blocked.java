package io.seawall.command.stuck;

import static io.seawall.guard.WaitPhase.ANSWER;
import static io.seawall.guard.WaitPhase.BODY;
import static io.seawall.guard.WaitPhase.COMMIT;
import static io.seawall.guard.WaitPhase.CONNECT;
import static io.seawall.guard.WaitPhase.LOOK_UP;
import static io.seawall.guard.WaitPhase.POOL;

import io.seawall.client.Frameworks;
import io.seawall.client.Frameworks.Kind;
import io.seawall.guard.WaitPhase;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a stack alone says about the call that its thread waits for. */
final class Blocked {
  private static final Pattern PARKED =
      frames("\\S+.Unsafe.park java.lang.Object.wait java.lang.VirtualThread.(park|yield)");
  private static final Pattern LOOKING_UP = frames("java.net.InetAddress.getAllByName");
  private static final Pattern DIALING =
      frames("java.net.Socket.connect sun.nio.ch.Socket(ChannelImpl|Adaptor).connect");
  private static final Pattern READING =
      frames("(java.net|sun.nio.ch).\\S*SocketInputStream.read sun.nio.ch.SocketChannelImpl.read");
  private static final Pattern WRITING =
      frames(
          "(java.net|sun.nio.ch).\\S*SocketOutputStream.write sun.nio.ch.SocketChannelImpl.write");

  /** These read for as long as a connection is open, whether or not anybody awaits an answer. */
  private static final Pattern LISTENING =
      frames(
          "okhttp3.internal.http2.Http2Reader. okhttp3.internal.ws.RealWebSocket.loopReader"
              + " com.squareup.okhttp.internal.framed.FramedConnection.Reader"
              + " com.sun.jndi.ldap.Connection.run com.unboundid.ldap.sdk.LDAPConnectionReader.run"
              + " com.rabbitmq.client.impl.AMQConnection.MainLoop com.jcraft.jsch.Session.run"
              + " org.apache.activemq.transport.tcp.TcpTransport.run"
              + " redis.clients.jedis.\\w*PubSub\\w*.process org.postgresql.\\S+.getNotifications"
              + " com.mongodb.internal.connection.DefaultServerMonitor"
              + " org.jgroups.blocks.cs.TcpConnection.Receiver");

  /** Where one of these is next to the socket, that is an incoming one or does not block. */
  private static final Pattern SERVING =
      frames(
          "org.apache.(tomcat.util.net|coyote). org.eclipse.jetty.io. org.xnio. io.netty."
              + " sun.net.httpserver. sun.rmi.transport.tcp.TCPTransport.");

  private static final Pattern COMMITTING = frames("\\S+Connection\\w*.(commit|rollback)");
  private static final Pattern OPENING =
      frames(
          "\\S+Driver.connect$ org.postgresql.Driver.makeConnection"
              + " sun.security.ssl.SSLSocketImpl.(start|performInitial)Handshake");
  private static final Pattern IN_A_BODY =
      frames(
          "\\S+ResultSet\\w*.next$ sun.net.www.\\S+HttpInputStream.read"
              + " okhttp3.internal.http1.\\w+.\\w+Source.read"
              + " org.apache.h\\S+.(ContentLength|Chunked|Identity)InputStream.read");

  private static final String SPRING = "org.springframework.http.client.";

  /** Waits in which another thread, or none, has the socket. */
  private static final List<Place> PLACES =
      Arrays.asList(
          new Place("HikariCP", POOL, "com.zaxxer.hikari.pool.HikariPool.getConnection"),
          new Place("Agroal", POOL, "io.agroal.pool.ConnectionPool.getConnection"),
          new Place("Commons Pool", POOL, "org.apache.\\S+ObjectPool.borrowObject"),
          new Place("Tomcat JDBC", POOL, "org.apache.tomcat.jdbc.pool.\\w+.borrowConnection"),
          new Place("c3p0", POOL, "com.mchange.v2.resourcepool.\\w+.awaitAvailable"),
          new Place("Druid", POOL, "com.alibaba.druid.pool.\\w+.(take|poll)Last"),
          new Place("IronJacamar", POOL, "org.jboss.jca.\\S+.mcp.\\w+.getConnection"),
          new Place("Apache HttpClient", POOL, "org.apache.h\\S+.Pooling\\w+Manager.\\d+.get$"),
          new Place("JDK HttpClient", ANSWER, "jdk.internal.net.http.HttpClientImpl.send$"),
          new Place("JDK HttpClient", ANSWER, SPRING + "JdkClientHttpRequest.executeInternal"),
          new Place("Reactor Netty", ANSWER, SPRING + "Reactor\\w*Request.executeInternal"),
          new Place("Jetty", ANSWER, SPRING + "JettyClientHttpRequest.executeInternal"),
          new Place("JDK HttpClient", BODY, "jdk.internal.net.http.\\S+HttpResponseInputStream"),
          new Place("OkHttp", ANSWER, "okhttp3.internal.http2.Http2Stream.take\\w*Headers"),
          new Place("OkHttp", BODY, "okhttp3.internal.http2.Http2Stream.FramingSource.read"),
          new Place("gRPC", ANSWER, "io.grpc.stub.ClientCalls.blockingUnaryCall"),
          new Place("Lettuce", ANSWER, "io.lettuce.core.\\S*Futures.await"),
          new Place("LDAP", ANSWER, "com.sun.jndi.ldap.Connection.readReply"));

  final WaitPhase phase;

  /** Names the pool or client in which it waits. Null if it waits on a socket. */
  final @Nullable String place;

  /** Whether the socket is not yet connected. */
  final boolean isDialing;

  private Blocked(WaitPhase phase, @Nullable String place, boolean isDialing) {
    this.phase = phase;
    this.place = place;
    this.isDialing = isDialing;
  }

  /** Null for a thread that waits for no call. */
  static @Nullable Blocked in(Stack stack) {
    if (stack.name.startsWith("seawall-")) {
      return null;
    }
    List<String> frames = stack.frames;
    int depth = 0;
    while (depth < frames.size()
        && Frameworks.kindOf(Stack.classOf(frames.get(depth))) == Kind.PLATFORM) {
      depth++;
    }
    List<String> jdk = frames.subList(0, depth);
    if (any(jdk, LOOKING_UP)) {
      return new Blocked(LOOK_UP, "name look-up", false);
    }
    if (any(jdk, DIALING)) {
      return new Blocked(CONNECT, null, true);
    }
    if (any(jdk, READING) || any(jdk, WRITING)) {
      boolean serves = any(frames.subList(0, Math.min(depth + 1, frames.size())), SERVING);
      return serves ? null : onASocket(frames, any(jdk, READING));
    }
    return any(jdk, PARKED) ? inAPlace(frames) : null;
  }

  /** The innermost sign counts, since a listener may make calls of its own from further out. */
  private static @Nullable Blocked onASocket(List<String> frames, boolean reads) {
    boolean passedTheApplication = false;
    for (String frame : frames) {
      if (is(frame, LISTENING) && reads && !passedTheApplication) {
        return null;
      }
      WaitPhase phase =
          is(frame, COMMITTING)
              ? COMMIT
              : is(frame, OPENING) ? CONNECT : is(frame, IN_A_BODY) ? BODY : null;
      if (phase != null) {
        return new Blocked(phase, null, false);
      }
      passedTheApplication |= Frameworks.kindOf(Stack.classOf(frame)) == Kind.APPLICATION;
    }
    return new Blocked(ANSWER, null, false);
  }

  private static @Nullable Blocked inAPlace(List<String> frames) {
    for (String frame : frames) {
      for (Place place : PLACES) {
        if (is(frame, place.frame)) {
          return new Blocked(place.phase, place.name, false);
        }
      }
    }
    return null;
  }

  private static boolean any(List<String> frames, Pattern kind) {
    return frames.stream().anyMatch(frame -> is(frame, kind));
  }

  private static boolean is(String frame, Pattern kind) {
    return kind.matcher(frame).lookingAt();
  }

  /** The starts of frames, between spaces. A dot stands for a dollar sign too. */
  private static Pattern frames(String starts) {
    return Pattern.compile(starts.replace(' ', '|'));
  }

  private static final class Place {
    final String name;
    final WaitPhase phase;
    final Pattern frame;

    Place(String name, WaitPhase phase, String frame) {
      this.name = name;
      this.phase = phase;
      this.frame = frames(frame);
    }
  }
}
