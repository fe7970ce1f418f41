package io.seawall.monitor.drill;

import io.seawall.guard.Guard;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a drill has seen. Times are in nanoseconds. */
final class Findings {
  static final long NEVER = -1;

  /** The requests to another destination, or the incoming ones, in one part of the drill. */
  static final class Flow {
    long ended;
    long failed;
    long longest;
  }

  static final class Bystander {
    final Flow before = new Flow();
    final Flow during = new Flow();
  }

  long leadIn;
  long stall;
  long patience;

  boolean heldAWrite;
  long calls;
  long timeouts;
  long refusals;

  /** Calls that the stall made fail, and that came back to the application before it ended. */
  long freed;

  /** Calls that were made and answered within the stall, though they had only this server. */
  long slippedPast;

  long longestWait;
  int mostCalls;
  int mostThreads;

  /** For each guard of a stalled call, the longest that its timeouts allowed an attempt. */
  final Map<Guard, Long> limits = new LinkedHashMap<>();

  final Set<Guard> overrun = new LinkedHashSet<>();

  /** The classes whose threads waited on a stalled socket outside any call. */
  final Set<String> unguardedCallers = new TreeSet<>();

  long recovery = NEVER;

  /** Whether anything was asked of the server after the stall. */
  boolean wasTriedAfter;

  long failuresAfter;
  long refusalsAfter;
  long lostConnectionsAfter;
  long incomingFailuresAfter;
  int stillWaiting;

  final Bystander incoming = new Bystander();
  final Map<String, Bystander> others = new LinkedHashMap<>();
}
