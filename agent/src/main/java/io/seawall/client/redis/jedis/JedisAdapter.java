package io.seawall.client.redis.jedis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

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
        return connectionOf(invocation).connect(invocation);
      case SEND:
        return connectionOf(invocation).send(invocation);
      case FLUSH:
        return connectionOf(invocation).collect(invocation, /* reads= */ false);
      case READ:
        return connectionOf(invocation).collect(invocation, /* reads= */ true);
      case END_BLOCKING:
        connectionOf(invocation).endBlocking();
        return null;
      case DISCONNECT:
        connectionOf(invocation).disconnecting();
        return null;
      case BORROW:
        Guard guard = requireNonNull(servers).guardOf(invocation.receiver());
        return guard == null ? invocation.proceed() : new PoolWait(guard, invocation).borrow();
      case RETURN_BROKEN:
        return returnBroken(invocation);
    }
    throw new AssertionError();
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

  private GuardedConnection connectionOf(Invocation invocation) {
    GuardedConnection known = connections.get(invocation.receiver());
    return known != null
        ? known
        : connections.getOrCreate(
            invocation.receiver(), () -> new GuardedConnection(requireNonNull(servers)));
  }
}
