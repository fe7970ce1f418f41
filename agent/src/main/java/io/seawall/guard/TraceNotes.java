package io.seawall.guard;

import io.seawall.jvm.log.Text;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.Mode;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a trace is told of a guard's work. A lack of memory loses the note, and nothing else. */
public final class TraceNotes {
  private TraceNotes() {}

  static void problem(Trace trace, Problem problem) {
    WaitPhase phase = problem.phase();
    event(
        trace,
        problem.guard,
        problem.isTimeout() ? "timeout" : "refusal",
        "reason",
        problem.reason.word,
        "phase",
        phase == null ? null : phase.word,
        "caller",
        problem.caller());
  }

  static void retry(Trace trace, Guard guard, int attempt) {
    event(trace, guard, "retry", "attempt", Integer.toString(attempt));
  }

  public static void fallback(Trace trace, Guard guard, String reason) {
    event(trace, guard, "fallback", "reason", reason);
  }

  /** Gives an attempt that has just ended a span. */
  public static void attempt(Trace trace, Permit permit, boolean failed) {
    Guard guard = permit.guard;
    try {
      trace.addSpan(
          "seawall.attempt",
          attributes(guard, "attempt", Integer.toString(permit.number)),
          guard.watchdog.now() - permit.start(),
          failed);
    } catch (OutOfMemoryError | LinkageError noSpan) {
      // The call goes on.
    }
  }

  private static void event(Trace trace, Guard guard, String name, @Nullable String... pairs) {
    try {
      String prefix = guard.policy.mode == Mode.OBSERVE ? "seawall.observed." : "seawall.";
      trace.addEvent(prefix + name, attributes(guard, pairs));
    } catch (OutOfMemoryError | LinkageError noEvent) {
      // The call goes on.
    }
  }

  private static Map<String, String> attributes(Guard guard, @Nullable String... pairs) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("seawall.policy", guard.policy.name);
    all.put("seawall.destination", Text.printable(guard.destination.toString()));
    all.put("seawall.mode", guard.policy.mode.word());
    for (int i = 0; i < pairs.length; i += 2) {
      String value = pairs[i + 1];
      if (value != null) {
        all.put("seawall." + pairs[i], Text.printable(value));
      }
    }
    return all;
  }
}
