package io.seawall.guard;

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

  Problem(Reason reason, Guard guard, String detail) {
    this(reason, guard, detail, false);
  }

  private Problem(Reason reason, Guard guard, String detail, boolean injected) {
    this.injected = injected;
    this.reason = reason;
    this.guard = guard;
    this.detail = detail;
  }

  Problem asInjected() {
    return new Problem(reason, guard, detail, true);
  }

  public boolean isTimeout() {
    return reason == Reason.TIMEOUT;
  }

  /** For an exception. */
  public String message() {
    return "seawall: " + text();
  }

  public String text() {
    return reason.word + ": " + guard + ": " + detail;
  }
}
