package io.seawall.client.redis.jedis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.client.redis.JedisThread;
import io.seawall.client.redis.Verb;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Invocation;
import java.net.Socket;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * The commands on one socket. Only one that finds the line at rest can be rejected. Those that
 * follow it in a pipeline or a transaction keep its guard, and each reply is timed by itself.
 */
final class Line {
  private static final byte[] PING = "*1\r\n$4\r\nPING\r\n".getBytes(ISO_8859_1);
  private static final long LEAST_NANOS = MILLISECONDS.toNanos(50);

  final @Nullable Socket socket;
  final Conversation conversation = new Conversation();
  private final Servers servers;
  private final Internals internals;
  private final @Nullable Route route;
  private final Session session;
  private @Nullable SocketScope sockets;
  private @Nullable Guard guard;
  private @Nullable PipelinedWrite pipelinedWrite;
  private volatile @Nullable Exchange open;

  /** Whether the command that began the present round is the application's own work. */
  private boolean isWork;

  /** Whether that command may have reached the server. */
  private boolean isOut;

  /** {@code sockets} is null unless the connect ran in that scope. */
  Line(Connection connection, Servers servers, Session session, @Nullable SocketScope sockets) {
    this.servers = servers;
    this.session = session;
    this.sockets = sockets;
    internals = servers.internals;
    socket = internals.socketOf(connection);
    route = servers.routeOf(connection, socket);
  }

  @Nullable Object send(Invocation invocation, Request request, boolean isSharded)
      throws Throwable {
    if (conversation.isListening()) {
      return invocation.proceed();
    }
    boolean first = conversation.isAtRest();
    if (first) {
      begin(invocation, request.verb, isSharded);
    }
    Guard current = guard;
    if (current != null && conversation.wouldBlock(request.verb)) {
      current.passedOver();
    }
    session.sending(request, first);
    conversation.sending(request.verb);
    isOut = true;
    return write(invocation, first);
  }

  @Nullable Object flush(Invocation invocation) throws Throwable {
    return conversation.unanswered() == 0
        ? invocation.proceed()
        : write(invocation, conversation.unanswered() == 1);
  }

  @Nullable Object read(Invocation invocation) throws Throwable {
    if (conversation.isListening() || conversation.unanswered() == 0) {
      return invocation.proceed();
    }
    Exchange exchange = open;
    open = null;
    if (exchange == null && guard != null && !conversation.nextReplyBlocks()) {
      exchange = isWork ? carryOn(invocation) : admit(invocation, Role.UPKEEP, null);
    }
    try {
      Object reply = exchange == null ? invocation.proceed() : exchange.step(invocation, true);
      answered(true);
      return reply;
    } catch (JedisDataException errorReply) {
      answered(false);
      throw errorReply;
    }
  }

  /** Any thread may call this. */
  void abandon() {
    Exchange exchange = open;
    open = null;
    if (exchange != null) {
      exchange.abandon();
    }
  }

  void closeSocket() {
    sockets().abort();
  }

  /** The exception for a timeout on this line. */
  RuntimeException failureFor(RuntimeException timeout) {
    if (route != null) {
      servers.doubt(route);
    }
    return isWork && isOut && Failures.wouldBeResent() ? Failures.withoutResend(timeout) : timeout;
  }

  private void begin(Invocation invocation, Verb verb, boolean isSharded) throws Throwable {
    guard = route == null ? null : route.guard("", "", null);
    pipelinedWrite = null;
    isOut = false;
    Role role = roleOf(verb);
    isWork = role != Role.UPKEEP && verb != Verb.PING;
    if (guard == null || conversation.wouldBlock(verb)) {
      return;
    }
    if (role == Role.CALL && (isSharded || Failures.wouldSplitAPipeline(guard))) {
      role = Role.CONTINUATION;
    }
    ThreadContext context = invocation.context();
    Deadline deadline = role == Role.CALL ? context.deadline(verb == Verb.READ) : null;
    boolean probes =
        role == Role.CALL
            && guard.enforces()
            && servers.isDoubted(requireNonNull(route))
            && Failures.wouldBeResent();
    Exchange exchange =
        role == Role.CONTINUATION ? carryOn(invocation) : admit(invocation, role, deadline);
    open = exchange;
    if (probes) {
      exchange.step(() -> ping((Connection) invocation.receiver()), false);
    }
  }

  /**
   * A cluster looks for a new master only after the failures that it also retries. So a silent node
   * must fail it before the command is out.
   */
  private @Nullable Object ping(Connection connection) throws Throwable {
    try {
      internals.run(connection, PING);
    } catch (JedisDataException notAllowedOrBusy) {
      // That is an answer too.
    }
    return null;
  }

  private static Role roleOf(Verb verb) {
    switch (verb) {
      case READ:
      case WRITE:
      case WATCH:
        return Role.CALL;
      // UnifiedJedis never gives back a connection whose MULTI throws, so that is not rejected.
      case MULTI:
      case EXEC:
      case BLOCK:
      case PING:
        return Role.CONTINUATION;
      default:
        return Role.UPKEEP;
    }
  }

  /** A deadline caps work that is under way, but one that has passed must not reject it. */
  private Exchange carryOn(Invocation invocation) throws Throwable {
    Deadline deadline = invocation.context().deadline(false);
    if (deadline != null && requireNonNull(guard).nanosUntil(deadline) > 0) {
      try {
        return admit(invocation, Role.CONTINUATION, deadline);
      } catch (JedisException justPassed) {
        // Its reply must still be read.
      }
    }
    return admit(invocation, Role.CONTINUATION, null);
  }

  private Exchange admit(Invocation invocation, Role role, @Nullable Deadline deadline)
      throws Throwable {
    JedisThread thread = JedisThread.of(invocation.context());
    Guard under = requireNonNull(guard);
    boolean inOutage = servers.isDoubted(requireNonNull(route));
    long grace = graceUnder(under);
    if (thread.isInPool()) {
      long left = thread.nanosLeft(under.watchdog, inOutage);
      return Exchange.admit(under, Role.UPKEEP, null, sockets(), left, grace);
    }
    // In an outage, a connection that came just in time must not double the caller's wait.
    long waited = thread.takeWaitForPool();
    long whole = under.policy.timeout.oneAttemptNanos;
    boolean shares = waited > 0 && whole != NONE && inOutage;
    long left = shares ? Math.max(whole - waited, LEAST_NANOS) : NONE;
    return Exchange.admit(under, role, deadline, sockets(), left, grace);
  }

  private @Nullable Object write(Action write, boolean alone) throws Throwable {
    Exchange exchange = open;
    if (alone && exchange != null) {
      return exchange.step(write, false);
    }
    if (guard == null
        || !guard.enforces()
        || conversation.hasBlocker()
        || conversation.isListening()) {
      return write.proceed();
    }
    if (pipelinedWrite == null) {
      pipelinedWrite = new PipelinedWrite(guard, sockets());
    }
    return pipelinedWrite.proceed(write, graceUnder(guard));
  }

  private long graceUnder(Guard under) {
    return socket instanceof SSLSocket ? servers.coldTls.graceLeft(under) : 0;
  }

  private void answered(boolean accepted) {
    conversation.answered();
    session.answered(accepted);
    if (socket instanceof SSLSocket) {
      servers.coldTls.answered();
    }
    if (route != null) {
      servers.trust(route);
    }
  }

  private SocketScope sockets() {
    if (sockets == null) {
      sockets = new SocketScope();
      if (socket != null) {
        sockets.adopt(internals.carrierOf(socket));
      }
    }
    return sockets;
  }
}
