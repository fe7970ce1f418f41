package io.seawall.guard;

import io.seawall.guard.Problem.Reason;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.Durations;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words a timeout or a rejection, and tells the meter, the log, a drill and the trace of it. */
final class Problems {
  private Problems() {}

  static Problem report(
      Guard guard,
      Reason reason,
      String detail,
      @Nullable WaitPhase phase,
      @Nullable Requester requester) {
    guard.count(countOf(reason));
    CallerNames callers = guard.environment.callers;
    // A deadline that has passed rejects calls as fast as they come.
    boolean hasWaited = reason == Reason.TIMEOUT && phase != WaitPhase.QUEUE;
    String caller = callers == null || requester == null ? null : callers.of(requester, hasWaited);
    Trace kept = requester == null ? null : requester.trace();
    boolean isCaller = requester == null || requester.blockedThread() == Thread.currentThread();
    Trace trace = kept == null && isCaller ? Guard.currentTrace() : kept;
    Problem problem = new Problem(reason, guard, detail, phase, caller, false);
    guard.environment.listener.problem(guard, problem, trace);
    Witness witness = guard.witness();
    if (witness != null) {
      witness.problem(guard, problem);
    }
    // An incoming request is refused on the server's own thread, which must not wait for a span.
    if (trace != null && requester != null) {
      TraceNotes.problem(trace, problem);
      if (kept == null) {
        trace.flush();
      }
    }
    return problem;
  }

  static String whatRanOut(Guard guard, TimeoutKind kind) {
    if (kind == TimeoutKind.DEADLINE) {
      String other = guard.environment.timesMethods ? "the method around it or " : "";
      return "the deadline of " + other + "the incoming request ran out";
    }
    TimeoutSettings timeout = guard.policy.timeout;
    long nanos =
        kind == TimeoutKind.ATTEMPT
            ? timeout.attemptNanos
            : kind == TimeoutKind.TOTAL
                ? timeout.totalNanos
                : kind == TimeoutKind.IDLE ? timeout.idleNanos : timeout.connectNanos;
    String key = kind.name().toLowerCase(Locale.ROOT);
    return "the " + key + " limit of " + Durations.format(nanos) + " ran out";
  }

  private static Count countOf(Reason reason) {
    switch (reason) {
      case BREAKER:
        return Count.BREAKER_REFUSALS;
      case RATE_LIMIT:
        return Count.RATE_LIMIT_REFUSALS;
      case BULKHEAD:
        return Count.BULKHEAD_REFUSALS;
      default:
        return Count.TIMEOUTS;
    }
  }
}
