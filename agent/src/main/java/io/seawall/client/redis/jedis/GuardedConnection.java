package io.seawall.client.redis.jedis;

import static java.util.Objects.requireNonNull;

import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.client.redis.JedisThread;
import io.seawall.client.redis.jedis.Exchange.TimedOut;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Invocation;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One of Jedis's connections, over all its sockets. Like that, it serves one thread at a time. It
 * must not refer to the connection, by which it is kept.
 */
final class GuardedConnection {
  private final Servers servers;
  private final Internals internals;
  private Session session = new Session(false);
  private Wreck wreck = new Wreck();
  private volatile @Nullable Line line;

  /** Whether it was a timeout that closed the last socket. */
  private boolean cut;

  /** That timeout, until {@link #takeTimeout} or the next socket. */
  private volatile @Nullable RuntimeException lastTimeout;

  private boolean nextIsSharded;

  GuardedConnection(Servers servers) {
    this.servers = servers;
    internals = servers.internals;
  }

  @Nullable Object connect(Invocation invocation) throws Throwable {
    Connection connection = (Connection) invocation.receiver();
    if (connection.isConnected()) {
      return invocation.proceed();
    }
    if (!cut) {
      session = new Session(true);
    } else if (!session.canBeRestored()) {
      throw Failures.closed("and its settings cannot be restored");
    }
    dropLine();
    Guard guard = servers.guardOf(connection);
    SocketScope sockets = new SocketScope();
    // Also with no guard, since a later one could not find the socket that carries TLS.
    SocketScope outer = sockets.enter();
    try {
      if (guard == null) {
        open(invocation);
      } else {
        openUnder(guard, sockets, invocation);
      }
    } finally {
      sockets.leave(outer);
    }
    cut = false;
    lastTimeout = null;
    line = new Line(connection, servers, session, sockets.isEmpty() ? null : sockets);
    return null;
  }

  /**
   * Its next command must not be rejected. The pool of ShardedJedis would take the other shards
   * back with their replies unread, and the next borrower would get those.
   */
  void joinsAShardedPipeline() {
    nextIsSharded = true;
  }

  @Nullable Object send(Invocation invocation) throws Throwable {
    try {
      return sendCommand(invocation);
    } finally {
      nextIsSharded = false;
    }
  }

  private @Nullable Object sendCommand(Invocation invocation) throws Throwable {
    Connection connection = (Connection) invocation.receiver();
    Request request = new Request(invocation.arguments());
    if (wreck.swallows(request.verb)) {
      throw Failures.closed("in the middle of this pipeline or transaction");
    }
    if (!connection.isConnected()) {
      // As the real method is about to, but there its hook would stand aside.
      connection.connect();
    }
    Line current = lineOf(connection);
    if (wreck.voids(request.verb)) {
      current.closeSocket();
      markCut(connection);
      throw Failures.closed("so this transaction's WATCH was lost");
    }
    boolean goesOn = !current.conversation.isAtRest() && !request.verb.endsTransaction();
    try {
      return current.send(invocation, request, nextIsSharded);
    } catch (TimedOut timeout) {
      throw cutOff(connection, current, counted(invocation, timeout), goesOn);
    } catch (RuntimeException failure) {
      // A rejection leaves the line as it was.
      if (current.conversation.isAtRest()) {
        throw failure;
      }
      throw failed(connection, current, failure, goesOn);
    }
  }

  @Nullable Object collect(Invocation invocation, boolean reads) throws Throwable {
    Connection connection = (Connection) invocation.receiver();
    Line current = line;
    if (current == null) {
      if (cut && !connection.isConnected()) {
        wreck.collected();
        throw Failures.closed("and its replies are lost");
      }
      return invocation.proceed();
    }
    try {
      return reads ? current.read(invocation) : current.flush(invocation);
    } catch (TimedOut timeout) {
      throw cutOff(connection, current, counted(invocation, timeout), goesOnAfterARead(current));
    } catch (JedisDataException errorReply) {
      throw errorReply;
    } catch (RuntimeException failure) {
      throw failed(connection, current, failure, goesOnAfterARead(current));
    }
  }

  /** Jedis takes its timeout back as a subscription ends. */
  void endBlocking() {
    Line current = line;
    if (current != null && current.conversation.isListening()) {
      dropLine();
    }
  }

  /** The application may do this from another thread, to end a blocking command. */
  void disconnecting() {
    dropLine();
    cut = false;
    wreck = new Wreck();
  }

  boolean isCut() {
    return cut;
  }

  @Nullable RuntimeException takeTimeout() {
    RuntimeException timeout = lastTimeout;
    lastTimeout = null;
    return timeout;
  }

  private Line lineOf(Connection connection) {
    Line current = line;
    if (current == null || current.socket != internals.socketOf(connection)) {
      dropLine();
      current = new Line(connection, servers, session, null);
      line = current;
    }
    return current;
  }

  private void openUnder(Guard guard, SocketScope sockets, Invocation invocation) throws Throwable {
    ThreadContext context = invocation.context();
    JedisThread thread = JedisThread.of(context);
    Role role = thread.isInPool() || nextIsSharded ? Role.UPKEEP : Role.CONNECT;
    Connection connection = (Connection) invocation.receiver();
    Route route = requireNonNull(servers.routeOf(connection, null));
    long left = thread.nanosLeft(guard.watchdog, servers.isDoubted(route));
    long grace = servers.graceFor(connection, guard);
    Exchange exchange = Exchange.admit(guard, role, context.deadline(false), sockets, left, grace);
    Object outerDialer = context.swapDialer(exchange.dialer());
    try {
      exchange.step(() -> open(invocation), true);
    } catch (TimedOut timeout) {
      servers.doubt(route);
      internals.markBroken(connection);
      // The mark is ours, and Jedis 3 would never connect again with it.
      cut = true;
      throw counted(invocation, timeout);
    } finally {
      context.swapDialer(outerDialer);
    }
  }

  private @Nullable Object open(Invocation invocation) throws Throwable {
    if (!cut) {
      return invocation.proceed();
    }
    Connection connection = (Connection) invocation.receiver();
    internals.readyForANewSocket(connection);
    try {
      invocation.proceed();
      for (byte[] command : session.commands()) {
        internals.run(connection, command);
      }
      return null;
    } catch (Throwable failure) {
      new Line(connection, servers, session, null).closeSocket();
      internals.markBroken(connection);
      throw failure;
    }
  }

  private static boolean goesOnAfterARead(Line current) {
    return current.conversation.isInMulti() && Failures.isInReliableTransaction();
  }

  private static RuntimeException counted(Invocation invocation, TimedOut timeout) {
    JedisThread.of(invocation.context()).timedOut(timeout.problem.guard.watchdog);
    return Failures.of(timeout.problem);
  }

  private RuntimeException failed(
      Connection connection, Line current, RuntimeException failure, boolean goesOn) {
    if (Failures.isAnotherPolicysTimeout(failure)) {
      return cutOff(connection, current, failure, goesOn);
    }
    // No telling which replies are still to come.
    dropLine();
    return failure;
  }

  private RuntimeException cutOff(
      Connection connection, Line current, RuntimeException timeout, boolean goesOn) {
    wreck.add(goesOn, current.conversation.isWatching());
    markCut(connection);
    lastTimeout = timeout;
    return current.failureFor(timeout);
  }

  private void markCut(Connection connection) {
    internals.markBroken(connection);
    cut = true;
    dropLine();
  }

  private void dropLine() {
    Line last = line;
    line = null;
    session.answered(false);
    if (last != null) {
      last.abandon();
    }
  }
}
