package io.seawall.client.tcp;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** Chooses the limits of a write. */
final class Writes {
  private Writes() {}

  /** The application is about to send what the invocation holds. */
  static void note(Connection connection, Invocation write) {
    if (Slices.lengthOf(write.arguments()) > 0
        && connection.conversation.writes(Thread.currentThread().getId())) {
      connection.match();
    }
  }

  /** A write to the socket itself. */
  static @Nullable Object toSocket(Connection connection, Closeable carrier, Invocation write)
      throws Throwable {
    if (!connection.carriesTls()) {
      note(connection, write);
    }
    Limits limits = connection.isTimedElsewhere ? null : connection.limits();
    connection.writing.lock();
    try {
      if (limits == null
          || (limits.idleNanos == NONE
              && (limits.answerNanos == NONE || connection.conversation.isShared()))) {
        return write.proceed();
      }
      return Slices.write(
          write,
          slice ->
              new WriteWait(connection, carrier, limits)
                  .time(Reads.underIdleLimit(connection, carrier, slice)));
    } finally {
      connection.writing.unlock();
    }
  }

  /** Beside a reader, a blocked write may be the server's flow control, as RabbitMQ's is. */
  private static final class WriteWait extends TimedWait {
    private final long writer = Thread.currentThread().getId();

    WriteWait(Connection connection, Closeable carrier, Limits limits) {
      super(connection, carrier, limits.guard, limits.answerNanos, limits.answerKind);
    }

    @Override
    public WaitPhase phase() {
      return WaitPhase.ANSWER;
    }

    @Override
    protected boolean mayRing() {
      Conversation conversation = connection.conversation;
      return !conversation.isShared() && !conversation.isReadByOtherThan(writer);
    }
  }
}
