package io.seawall.guard;

import org.jspecify.annotations.Nullable;

/** Why the guard rejected or ended a call. Each adapter turns it into its client's exception. */
public final class Problem {
  /** The start of the message. */
  public enum Reason {
    TIMEOUT("timeout"),
    BREAKER("breaker"),
    RATE_LIMIT("rate limit"),
    BULKHEAD("bulkhead"),
    FAULT("fault"),
    CANCELLED("cancelled");

    public final String word;

    Reason(String word) {
      this.word = word;
    }
  }

  public final Reason reason;
  public final Guard guard;

  /** Whether the fault section made it up, to stand for a failure of the destination. */
  public final boolean injected;

  private final String detail;
  private final @Nullable WaitPhase phase;
  private final @Nullable String caller;

  Problem(Reason reason, Guard guard, String detail) {
    this(reason, guard, detail, null, null, false);
  }

  Problem(
      Reason reason,
      Guard guard,
      String detail,
      @Nullable WaitPhase phase,
      @Nullable String caller,
      boolean injected) {
    this.phase = phase;
    this.caller = caller;
    this.injected = injected;
    this.reason = reason;
    this.guard = guard;
    this.detail = detail;
  }

  Problem asInjected() {
    return new Problem(reason, guard, detail, phase, caller, true);
  }

  /** On the thread that has waited, adds the caller that a timer could not afford to look for. */
  public Problem withCallerOf(Requester requester) {
    CallerNames callers = guard.environment.callers;
    return caller != null || callers == null
        ? this
        : new Problem(reason, guard, detail, phase, callers.of(requester, true), injected);
  }

  public boolean isTimeout() {
    return reason == Reason.TIMEOUT;
  }

  /** What the call was waiting for, if that is known. */
  public @Nullable WaitPhase phase() {
    return phase;
  }

  /** The name of the class that made the call, if that is known. */
  public @Nullable String caller() {
    return caller;
  }

  /** For an exception. */
  public String message() {
    return message("");
  }

  /** With more to say of what happened. The phase and the caller still come last. */
  public String message(String more) {
    return "seawall: " + text(more);
  }

  public String text() {
    return text("");
  }

  private String text(String more) {
    String start = reason.word + ": " + guard + ": " + detail + more;
    if (phase == null) {
      return caller == null ? start : start + " (caller: " + caller + ")";
    }
    return start + " (phase: " + phase.word + (caller == null ? "" : ", caller: " + caller) + ")";
  }
}
