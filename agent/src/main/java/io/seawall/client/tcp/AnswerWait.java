package io.seawall.client.tcp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.socket.Transports;
import io.seawall.guard.Alarm;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Role;
import io.seawall.guard.WaitPhase;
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

  AnswerWait(Connection connection, Closeable carrier, Limits limits) {
    super(connection, carrier, limits.guard, limits.answerNanos, limits.answerKind);
    judged = limits.judgesAnswers;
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

  @Override
  public WaitPhase phase() {
    return WaitPhase.ANSWER;
  }

  /** Another thread may have written since this began. */
  @Override
  protected boolean mayRing() {
    return !connection.conversation.isShared();
  }

  @Override
  void ended(@Nullable Object result, @Nullable Throwable failure) {
    long waited = guard.watchdog.now() - permit.start();
    if (failure == null) {
      end(judge(Reads.countOf(result)), waited);
    } else if (connection.isCut) {
      permit.end(Outcome.IGNORED, waited);
    } else if (failure instanceof SocketTimeoutException) {
      afterOwnTimeout(waited);
    } else if (failure instanceof IOException && Transports.isOpen(carrier)) {
      if (connection.conversation.hasReceived()) {
        // A firewall resets each idle connection of a pool, though a new one would work.
        permit.settle(Outcome.IGNORED);
      }
      end(failureOnce(), waited);
    } else {
      permit.end(Outcome.IGNORED, waited);
    }
  }

  /** Some protocols answer by closing. So does a balancer with no server, before any greeting. */
  private Outcome judge(long count) {
    if (count < 0) {
      boolean hasBegun =
          connection.conversation.hasWritten() || connection.conversation.hasReceived();
      return hasBegun ? Outcome.DECLINED : Outcome.FAILURE;
    }
    return count > 0 ? Outcome.SUCCESS : Outcome.IGNORED;
  }

  /** A client that has missed an answer gives up the socket. One that keeps it only polls. */
  private void afterOwnTimeout(long waited) {
    if (waited < LEAST_TELLING_NANOS) {
      permit.end(Outcome.IGNORED, waited);
      return;
    }
    Opening opening = connection.opening;
    if (opening != null) {
      opening.disarm();
    }
    permit.stopWaiting();
    new Alarm(guard.watchdog) {
      @Override
      public void run() {
        end(Carriers.isGivenUp(carrier) ? failureOnce() : Outcome.IGNORED, waited);
        connection.judgeOpening(Outcome.SUCCESS, 0);
      }
    }.armAfter(Opening.GRACE_NANOS);
  }

  private Outcome failureOnce() {
    return connection.hasFailed.getAndSet(true) ? Outcome.IGNORED : Outcome.FAILURE;
  }

  private void end(Outcome outcome, long waited) {
    if (judged && outcome != Outcome.IGNORED && connection.judgeOpening(outcome, waited)) {
      permit.settle(Outcome.IGNORED);
    }
    permit.end(outcome, waited);
  }
}
