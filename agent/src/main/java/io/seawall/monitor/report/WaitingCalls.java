package io.seawall.monitor.report;

import java.util.ArrayList;
import java.util.List;

/** The calls that wait for one destination, in one phase, for one class. */
public final class WaitingCalls {
  public static final long UNKNOWN_AGE = -1;

  /** As in {@link Traffic}. */
  public String destination = "";

  /** The word of a {@link io.seawall.guard.WaitPhase}, or empty if it is not known. */
  public String phase = "";

  /** A class's name, or {@link Caller#UNKNOWN}. */
  public String caller = Caller.UNKNOWN;

  public long count;

  /** How many of them block a thread. An asynchronous call blocks none. */
  public long threadCount;

  public long oldestMillis = UNKNOWN_AGE;

  /** The names of the first few of those threads. */
  public final List<String> threads = new ArrayList<>();
}
