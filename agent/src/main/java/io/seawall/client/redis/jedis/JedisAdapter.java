package io.seawall.client.redis.jedis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.client.Interrupter;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.redis.JedisHooks.Operation;
import io.seawall.client.redis.JedisThread;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisException;

/** Follows every connection, also with no policy, so that a reload never meets one mid-pipeline. */
public final class JedisAdapter implements Adapter {
  /** Null for a version that cannot be protected. */
  private final @Nullable Servers servers;

  private final WeakIdentityMap<Object, GuardedConnection> connections = new WeakIdentityMap<>();
  private final Pipelines pipelines = new Pipelines(connections);

  public JedisAdapter(Routes routes) {
    Servers found = null;
    try {
      found = new Servers(routes, new Internals());
    } catch (ReflectiveOperationException tooOld) {
      Log.unprotected("protocol: redis does not protect calls through Jedis before 2.5");
    }
    servers = found;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (servers == null) {
      return invocation.proceed();
    }
    try {
      return perform(invocation);
    } catch (JedisException failure) {
      throw invocation.deliberate(failure);
    }
  }

  private @Nullable Object perform(Invocation invocation) throws Throwable {
    switch ((Operation) invocation.operation()) {
      case CONNECT:
      case SEND:
      case FLUSH:
      case READ:
        return useSocket(invocation);
      case END_BLOCKING:
        connectionOf(invocation.receiver()).endBlocking();
        return null;
      case DISCONNECT:
        connectionOf(invocation.receiver()).disconnecting();
        return null;
      case BORROW:
        Guard guard = requireNonNull(servers).guardOf(invocation.receiver());
        return guard == null ? invocation.proceed() : new PoolWait(guard, invocation).borrow();
      case RETURN_BROKEN:
        return returnBroken(invocation);
      case CHOOSE_SHARD:
        Object shard = requireNonNull(invocation.proceed());
        connectionOf(shard).joinsAShardedPipeline();
        return shard;
      case SYNC_NODES:
        return pipelines.syncNodes(invocation);
      case CLOSE_PIPELINE:
        return pipelines.close(invocation);
    }
    throw new AssertionError();
  }

  /**
   * An interrupt closes a virtual thread's socket. A pool whose connect and login take longer than
   * one timeout, though each round trip fits, would then never get a connection.
   */
  private @Nullable Object useSocket(Invocation invocation) throws Throwable {
    GuardedConnection connection = connectionOf(invocation.receiver());
    Object operation = invocation.operation();
    Interrupter pools = JedisThread.of(invocation.context()).poolsInterrupter;
    if (pools != null) {
      pools.hold();
    }
    try {
      if (operation == Operation.CONNECT) {
        return connection.connect(invocation);
      }
      return operation == Operation.SEND
          ? connection.send(invocation)
          : connection.collect(invocation, /* reads= */ operation == Operation.READ);
    } finally {
      if (pools != null) {
        pools.release();
      }
    }
  }

  /**
   * If others wait, the pool has this thread connect for them, which must not double its timeout.
   */
  private static @Nullable Object returnBroken(Invocation invocation) throws Throwable {
    JedisThread thread = JedisThread.of(invocation.context());
    long end = thread.endOfAftermath();
    if (end == NONE) {
      return thread.inPool(invocation, NONE, /* firm= */ false);
    }
    try {
      return thread.inPool(invocation, end, /* firm= */ true);
    } catch (JedisException noReplacement) {
      // The broken one is gone. From a finally block, this would hide the caller's own timeout.
      return null;
    }
  }

  private GuardedConnection connectionOf(Object connection) {
    GuardedConnection known = connections.get(connection);
    return known != null
        ? known
        : connections.getOrCreate(connection, () -> new GuardedConnection(requireNonNull(servers)));
  }
}
