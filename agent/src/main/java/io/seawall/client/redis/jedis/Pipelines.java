package io.seawall.client.redis.jedis;

import io.seawall.client.NamedField;
import io.seawall.client.WeakIdentityMap;
import io.seawall.instrument.hook.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisException;

/** Where Jedis's pipelines would hide a timeout of ours, or lose their connection over it. */
final class Pipelines {
  private final NamedField nodes = new NamedField("connections");
  private final NamedField connection = new NamedField("connection");
  private final NamedField ownsConnection = new NamedField("closeConnection");
  private final WeakIdentityMap<Object, GuardedConnection> connections;

  Pipelines(WeakIdentityMap<Object, GuardedConnection> connections) {
    this.connections = connections;
  }

  /**
   * A cluster's pipeline only logs that a node has failed, and returns. The application would take
   * writes for done that went with the closed socket.
   */
  @Nullable Object syncNodes(Invocation invocation) throws Throwable {
    Object byNode = nodes.of(invocation.receiver());
    if (!(byNode instanceof Map)) {
      return invocation.proceed();
    }
    // It forgets those that fail.
    List<Object> used = new ArrayList<>(((Map<?, ?>) byNode).values());
    invocation.proceed();
    RuntimeException timeout = null;
    for (Object node : used) {
      GuardedConnection guarded = connections.get(node);
      RuntimeException taken = guarded == null ? null : guarded.takeTimeout();
      timeout = timeout == null ? taken : timeout;
    }
    if (timeout != null) {
      throw Failures.again(timeout);
    }
    return null;
  }

  /**
   * Jedis 4 does not give the connection back if the last sync fails, so each timeout would cost
   * the pool a place for good. To close it a second time does nothing.
   */
  @Nullable Object close(Invocation invocation) throws Throwable {
    try {
      return invocation.proceed();
    } catch (JedisException failure) {
      Object used = connection.of(invocation.receiver());
      GuardedConnection guarded = used == null ? null : connections.get(used);
      if (used != null
          && guarded != null
          && guarded.isCut()
          && Boolean.TRUE.equals(ownsConnection.of(invocation.receiver()))) {
        ((Connection) used).close();
      }
      throw failure;
    }
  }
}
