package io.seawall.guard;

import io.seawall.jvm.trace.Trace;
import org.jspecify.annotations.Nullable;

/** Hears what guards do. It is never called under a lock, nor on the watchdog's thread. */
public interface GuardListener {
  void breakerChanged(Guard guard, BreakerState state, String reason);

  void problem(Guard guard, Problem problem, @Nullable Trace trace);
}
