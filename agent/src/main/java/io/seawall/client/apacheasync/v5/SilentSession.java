package io.seawall.client.apacheasync.v5;

import io.seawall.client.NamedField;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.core5.function.Resolver;
import org.apache.hc.core5.pool.PoolEntry;
import org.apache.hc.core5.reactor.IOSession;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * The client drops a dead connection at its socket timeout, which each write starts again. Callers
 * that our timeouts free would keep writing to a shared one, and so keep it for ever.
 */
final class SilentSession {
  private static final NamedField ENDPOINT = new NamedField("sessionRef");
  private static final NamedField SESSION = new NamedField("session");

  /** The pool has more wrappers in later versions, and a map at its core. */
  private static final NamedField INNER_POOL = new NamedField("connPool", "sessionPool");

  private static final NamedField LEASED = new NamedField("endpointRef");
  private static final NamedField ENTRY = new NamedField("poolEntryRef");
  private static final NamedField CONNECTION = new NamedField("connRef");
  private static final NamedField IO_SESSION = new NamedField("ioSession");
  private static final NamedField CONFIGS = new NamedField("connectionConfigResolver");
  private static final NamedField SOCKET_TIMEOUT = new NamedField("socketTimeout");

  private SilentSession() {}

  /**
   * Takes the connection out of the pool if nothing has come in for that long. It is not closed, so
   * other calls on it can still be answered, and its socket timeout ends it.
   */
  static void retireIfOverdue(AsyncExecRuntime runtime) {
    Object held = SESSION.of(valueOf(ENDPOINT.of(runtime)));
    if (!(held instanceof IOSession)
        || !isOverdue((IOSession) held, ((IOSession) held).getSocketTimeout())) {
      return;
    }
    Object pool = runtime;
    while (pool != null && !(pool instanceof Map)) {
      pool = INNER_POOL.of(pool);
    }
    if (pool != null) {
      ((Map<?, ?>) pool).values().removeIf(entry -> SESSION.of(entry) == held);
    }
  }

  /** The same for a pool that multiplexes, which lifts the timeout each time that a call leaves. */
  @SuppressWarnings("unchecked")
  static void retireIfOverdue(AsyncExecRuntime runtime, @Nullable Object manager) {
    PoolEntry<?, ?> entry = (PoolEntry<?, ?>) valueOf(ENTRY.of(valueOf(LEASED.of(runtime))));
    AtomicReference<Object> place = (AtomicReference<Object>) CONNECTION.of(entry);
    Object connection = valueOf(place);
    IOSession session = (IOSession) IO_SESSION.of(connection);
    if (entry == null || place == null || session == null) {
      return;
    }
    Resolver<Object, ?> configs = (Resolver<Object, ?>) CONFIGS.of(manager);
    Object own = configs == null ? null : SOCKET_TIMEOUT.of(configs.resolve(entry.getRoute()));
    Timeout limit = (Timeout) (own != null ? own : SOCKET_TIMEOUT.of(connection));
    if (isOverdue(session, limit) && place.compareAndSet(connection, null)) {
      session.setSocketTimeout(limit);
    }
  }

  private static @Nullable Object valueOf(@Nullable Object reference) {
    return reference instanceof AtomicReference ? ((AtomicReference<?>) reference).get() : null;
  }

  private static boolean isOverdue(IOSession session, @Nullable Timeout limit) {
    return limit != null
        && TimeValue.isPositive(limit)
        && System.currentTimeMillis() - session.getLastReadTime() >= limit.toMilliseconds();
  }
}
