package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Watchdog;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The client's own record of a request and its redirects. Cancelling the future leaves a hanging
 * connect open, and on Java 11 stops nothing at all; through this, the work really ends.
 */
final class ClientExchange {
  private static final String HTTP2_STREAM = "jdk.internal.net.http.Stream";
  private static final int TOO_MANY_ATTEMPTS = Integer.MAX_VALUE / 2;

  private final Object all;

  ClientExchange(Object multiExchange) {
    all = multiExchange;
  }

  /**
   * Does what the request's own timeout would, also to a request that has not started yet. Returns
   * whether it could.
   */
  boolean cancel() {
    try {
      // Otherwise the client takes a broken redirect body as its cue to follow the redirect.
      ((AtomicInteger) read("attempts")).set(TOO_MANY_ATTEMPTS);
      JdkInternals.method(all.getClass(), "cancel", IOException.class)
          .invoke(all, new IOException("Request cancelled"));
      wakeSelector();
      return true;
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a request may go on after its timeout", fault);
      return false;
    }
  }

  /**
   * Whether the client answers a failed connect with a new look-up and connect, as it does once.
   */
  boolean connectsAgain() {
    try {
      String retried =
          Arrays.stream(JdkInternals.fieldsOf(all.getClass()))
                  .anyMatch(field -> field.getName().equals("retriedOnce"))
              ? "retriedOnce"
              : "expiredOnce";
      return (Boolean) read("RETRY_CONNECT")
          && !(Boolean) read(retried)
          && ((AtomicInteger) read("attempts")).get() < (Integer) read("max_attempts");
    } catch (ReflectiveOperationException | ClassCastException unknownVersion) {
      return false;
    }
  }

  /** Whether the latest request has its connection, with any handshake done. */
  boolean isConnected() {
    try {
      Object stream = latestStream();
      Object connection =
          stream == null
              ? null
              : JdkInternals.method(stream.getClass(), "connection").invoke(stream);
      return connection != null
          && (Boolean) JdkInternals.method(connection.getClass(), "connected").invoke(connection);
    } catch (ReflectiveOperationException | RuntimeException unknownVersion) {
      return true;
    }
  }

  private @Nullable Object latestStream() throws ReflectiveOperationException {
    Object hop = requireNonNull(JdkInternals.method(all.getClass(), "getExchange").invoke(all));
    return JdkInternals.field(hop.getClass(), "exchImpl").get(hop);
  }

  private Object read(String field) throws ReflectiveOperationException {
    return requireNonNull(JdkInternals.field(all.getClass(), field).get(all));
  }

  /** A closed socket goes on connecting until the selector lets go of it, and that sleeps 3 s. */
  void wakeSelector() throws ReflectiveOperationException {
    Object client = read("client");
    Object selector = requireNonNull(JdkInternals.field(client.getClass(), "selmgr").get(client));
    JdkInternals.method(selector.getClass(), "wakeupSelector").invoke(selector);
  }

  /** The client would go on using a shared HTTP/2 connection even when it is dead. */
  void retireConnection(Watchdog watchdog) {
    try {
      Object stream = latestStream();
      if (stream != null && stream.getClass().getName().equals(HTTP2_STREAM)) {
        Object shared = JdkInternals.field(stream.getClass(), "connection").get(stream);
        RetiredConnection.retire(requireNonNull(shared), watchdog);
      }
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a dead HTTP/2 connection may be used again", fault);
    }
  }
}
