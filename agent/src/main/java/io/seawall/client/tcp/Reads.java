package io.seawall.client.tcp;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Chooses the limits of a read. */
final class Reads {
  private Reads() {}

  /** A read of the socket itself. */
  static @Nullable Object ofSocket(Connection connection, Closeable carrier, Action real)
      throws Throwable {
    Action read = underIdleLimit(connection, carrier, real);
    // On Java 8 and 11, the stream of a channel's socket() reads the channel in turn.
    return connection.carriesTls()
            || connection.conversation.isReadBy(Thread.currentThread().getId())
        ? read.proceed()
        : ofApplication(connection, carrier, read);
  }

  /** A read of the bytes that the application sees. */
  static @Nullable Object ofApplication(Connection connection, Closeable carrier, Action read)
      throws Throwable {
    long thread = Thread.currentThread().getId();
    boolean gotBytes = false;
    try {
      Limits limits = connection.conversation.beginsRead(thread) ? connection.limits() : null;
      Object result =
          limits != null && (limits.judgesAnswers || limits.guard.meter != null)
              ? new AnswerWait(connection, carrier, limits).await(read)
              : read.proceed();
      gotBytes = countOf(result) > 0;
      connection.judgeOpening(gotBytes ? Outcome.SUCCESS : Outcome.IGNORED, 0);
      return result;
    } catch (IOException failure) {
      if (!(failure instanceof SocketTimeoutException)) {
        connection.judgeOpening(Outcome.IGNORED, 0);
      }
      throw failure;
    } finally {
      connection.conversation.endsRead(thread, gotBytes);
    }
  }

  static long countOf(@Nullable Object result) {
    return result instanceof Number ? ((Number) result).longValue() : 0;
  }

  /** For a read or a write of the socket itself. */
  static Action underIdleLimit(Connection connection, Closeable carrier, Action real) {
    Limits limits = connection.limits();
    if (limits == null || limits.idleNanos == NONE || connection.isTimedElsewhere) {
      return real;
    }
    return () ->
        new TimedWait(connection, carrier, limits.guard, limits.idleNanos, TimeoutKind.IDLE)
            .time(real);
  }
}
