package io.seawall.client.tcp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.instrument.hook.Action;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** The wait for a greeting, or for the first bytes of an answer. It is never rejected. */
final class AnswerWait extends TimedWait {
  /** With a shorter timeout of its own, a client only checks that its connection is open. */
  private static final long LEAST_TELLING_NANOS = MILLISECONDS.toNanos(100);

  private final Permit permit;
  private final boolean judged;
  private final boolean isGreeting;

  AnswerWait(Connection connection, Closeable carrier, Limits limits) {
    super(connection, carrier, limits.guard, limits.answerNanos, limits.answerKind);
    judged = limits.judgesAnswers;
    isGreeting = !connection.conversation.hasBegun();
    permit = acquire(guard, Role.CONTINUATION);
    if (!judged) {
      permit.settle(Outcome.IGNORED);
    }
  }

  @Nullable Object await(Action read) throws Throwable {
    Meter meter = guard.meter;
    if (meter == null) {
      return time(read);
    }
    Thread waiter = Thread.currentThread();
    // A long poll may never end, and the report must hear of it all the same.
    Alarm longWait =
        new Alarm(guard.watchdog) {
          @Override
          public void run() {
            meter.stillWaiting(waiter);
          }
        };
    longWait.armAfter(Meter.LONG_NANOS);
    try {
      return time(read);
    } finally {
      longWait.disarm();
    }
  }

  @Override
  Permit permit() {
    return permit;
  }

  /** Another thread may have written since this began. */
  @Override
  protected boolean mayRing() {
    return !connection.conversation.isShared();
  }

  @Override
  void ended(@Nullable Object result, @Nullable Throwable failure) {
    long waited = guard.watchdog.now() - permit.start();
    Outcome outcome = failure == null ? judge(Reads.countOf(result)) : judge(failure, waited);
    if (judged && outcome != Outcome.IGNORED && connection.judgeOpening(outcome, waited)) {
      permit.settle(Outcome.IGNORED);
    }
    permit.end(outcome, waited);
  }

  /** Some protocols answer by closing. So does a balancer with no server, before any greeting. */
  private Outcome judge(long count) {
    if (count < 0) {
      return isGreeting ? Outcome.FAILURE : Outcome.DECLINED;
    }
    return count > 0 ? Outcome.SUCCESS : Outcome.IGNORED;
  }

  private Outcome judge(Throwable failure, long waited) {
    if (!(failure instanceof IOException) || connection.isCut || connection.hasMissedAnswer) {
      return Outcome.IGNORED;
    }
    boolean missed =
        failure instanceof SocketTimeoutException
            ? waited >= LEAST_TELLING_NANOS
            : Carriers.isOpen(carrier);
    connection.hasMissedAnswer = missed;
    return missed ? Outcome.FAILURE : Outcome.IGNORED;
  }
}
