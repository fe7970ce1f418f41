package io.seawall.guard;

/** Hears what guards do. It is never called under a lock, nor on the watchdog's thread. */
public interface GuardListener {
  void breakerChanged(Guard guard, BreakerState state, String reason);

  void problem(Guard guard, Problem problem);
}
