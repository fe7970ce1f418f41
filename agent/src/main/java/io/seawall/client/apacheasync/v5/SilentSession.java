package io.seawall.client.apacheasync.v5;

import io.seawall.client.NamedField;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.core5.reactor.IOSession;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * The HTTP/2-only client drops a dead connection at its socket timeout, which each write starts
 * again. Callers that our timeouts free would keep writing, and so keep that connection for ever.
 */
final class SilentSession {
  private static final NamedField ENDPOINT = new NamedField("sessionRef");
  private static final NamedField SESSION = new NamedField("session");

  /** The pool has more wrappers in later versions, and a map at its core. */
  private static final NamedField INNER_POOL = new NamedField("connPool", "sessionPool");

  private SilentSession() {}

  /**
   * Takes the connection out of the pool if nothing has come in for that long. It is not closed, so
   * other calls on it can still be answered, and its socket timeout ends it.
   */
  static void retireIfOverdue(AsyncExecRuntime runtime) {
    Object endpoint = ENDPOINT.of(runtime);
    Object held =
        endpoint instanceof AtomicReference
            ? SESSION.of(((AtomicReference<?>) endpoint).get())
            : null;
    if (!(held instanceof IOSession) || !isOverdue((IOSession) held)) {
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

  private static boolean isOverdue(IOSession session) {
    Timeout limit = session.getSocketTimeout();
    return TimeValue.isPositive(limit)
        && System.currentTimeMillis() - session.getLastReadTime() >= limit.toMilliseconds();
  }
}
