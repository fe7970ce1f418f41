package io.seawall.client.jdk;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.log.Log;
import java.io.EOFException;
import java.lang.reflect.Field;
import java.util.Map;

/**
 * An HTTP/2 connection that takes no new streams, and is closed when its last one has ended. The
 * client itself only asks the server to close it, which a dead one never does.
 */
final class RetiredConnection extends Alarm {
  private static final long CHECK_EVERY_NANOS = MILLISECONDS.toNanos(500);

  private final Object connection;
  private final Watchdog watchdog;

  private RetiredConnection(Object connection, Watchdog watchdog) {
    super(watchdog);
    this.connection = connection;
    this.watchdog = watchdog;
  }

  static void retire(Object connection, Watchdog watchdog) throws ReflectiveOperationException {
    JdkInternals.method(connection.getClass(), "setFinalStream").invoke(connection);
    new RetiredConnection(connection, watchdog).armAfter(CHECK_EVERY_NANOS);
  }

  @Override
  public void run() {
    Class<?> type = connection.getClass();
    try {
      Object streams = JdkInternals.field(type, "streams").get(connection);
      if (((Map<?, ?>) requireNonNull(streams)).isEmpty()) {
        JdkInternals.method(type, "shutdown", Throwable.class)
            .invoke(connection, new EOFException("Retired after a timeout"));
      } else if (isOpen()) {
        new RetiredConnection(connection, watchdog).armAfter(CHECK_EVERY_NANOS);
      }
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a dead HTTP/2 connection may stay open", fault);
    }
  }

  private boolean isOpen() throws ReflectiveOperationException {
    Field socket = JdkInternals.field(connection.getClass(), "connection");
    return Boolean.TRUE.equals(
        JdkInternals.method(socket.getType(), "isOpen").invoke(socket.get(connection)));
  }
}
