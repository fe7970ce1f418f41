package io.seawall.client.okhttp.adapter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import okhttp3.Connection;
import org.jspecify.annotations.Nullable;

/** The HTTP/2 connection of an attempt that timed out. OkHttp's cancel only resets the stream. */
final class SharedConnection {
  private static final int FIRST_CHECK_MILLIS = 10;
  private static final int CHECK_EVERY_MILLIS = 100;

  /** Closing fails the other calls. By now OkHttp's default read timeout has ended their waits. */
  private static final int PATIENCE_FOR_OTHERS_MILLIS = 10_000;

  /** How many of a connection's calls have timed out and are still blocked in it. */
  private static final WeakIdentityMap<Connection, AtomicInteger> STUCK = new WeakIdentityMap<>();

  private static final WeakIdentityMap<Connection, Boolean> CLOSED = new WeakIdentityMap<>();

  private final Connection connection;
  private final Watchdog watchdog;

  SharedConnection(Connection connection, Watchdog watchdog) {
    this.connection = connection;
    this.watchdog = watchdog;
  }

  /** Sends later calls over a new connection, since this one may be dead. */
  void retire() {
    try {
      field("noNewStreams", "noNewExchanges").set(connection, true);
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("a dead HTTP/2 connection may be used again", fault);
    }
  }

  /** If it was, OkHttp must not resend the other calls' requests, since they may have arrived. */
  static boolean wasClosedByUs(@Nullable Connection connection) {
    return connection != null && CLOSED.get(connection) != null;
  }

  /**
   * The call is cancelled while it has no stream. OkHttp 3 then closes the whole connection, and is
   * known by having no field named {@code calls}.
   */
  void cancelsBetweenStreams() {
    if (Arrays.stream(JdkInternals.fieldsOf(connection.getClass()))
        .noneMatch(field -> field.getName().equals("calls"))) {
      CLOSED.put(connection, true);
    }
  }

  /** Nothing but closing the socket wakes a thread that is blocked in writing to it. */
  void closeIfStuck(Thread sender, BooleanSupplier stillSending) {
    stuckCalls().incrementAndGet();
    new Check(sender, stillSending, watchdog.now()).schedule(FIRST_CHECK_MILLIS);
  }

  private AtomicInteger stuckCalls() {
    return STUCK.getOrCreate(connection, AtomicInteger::new);
  }

  private boolean servesOthers() throws ReflectiveOperationException {
    Object calls = field("allocations", "transmitters", "calls").get(connection);
    return ((List<?>) requireNonNull(calls)).size() > stuckCalls().get();
  }

  /** The field has one of these names, depending on the version. */
  private Field field(String... names) throws ReflectiveOperationException {
    for (Field field : JdkInternals.fieldsOf(connection.getClass())) {
      if (Arrays.asList(names).contains(field.getName())) {
        return JdkInternals.field(connection.getClass(), field.getName());
      }
    }
    throw new NoSuchFieldException(Arrays.toString(names));
  }

  private final class Check extends Alarm {
    private final Thread sender;
    private final BooleanSupplier stillSending;
    private final long since;

    Check(Thread sender, BooleanSupplier stillSending, long since) {
      super(watchdog);
      this.sender = sender;
      this.stillSending = stillSending;
      this.since = since;
    }

    void schedule(int millis) {
      armAt(watchdog.now() + MILLISECONDS.toNanos(millis));
    }

    @Override
    public void run() {
      // Elsewhere it is in the application's own body, which closing would not end.
      boolean inConnection =
          Arrays.stream(Privileged.get(sender::getStackTrace))
              .anyMatch(frame -> frame.getClassName().startsWith("okhttp3.internal.http2."));
      if (!inConnection || !stillSending.getAsBoolean()) {
        stuckCalls().decrementAndGet();
        return;
      }
      boolean patient = watchdog.now() - since < MILLISECONDS.toNanos(PATIENCE_FOR_OTHERS_MILLIS);
      try {
        if (patient && servesOthers()) {
          new Check(sender, stillSending, since).schedule(CHECK_EVERY_MILLIS);
        } else {
          CLOSED.put(connection, true);
          JdkInternals.method(connection.getClass(), "cancel").invoke(connection);
        }
      } catch (ReflectiveOperationException | RuntimeException fault) {
        Log.fault("an HTTP/2 upload may outlast its timeout", fault);
      }
    }
  }
}
