package io.seawall.guard;

/** Why the guard refused or ended a call. Each adapter turns it into its client's exception. */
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
  private final String detail;

  Problem(Reason reason, Guard guard, String detail) {
    this.reason = reason;
    this.guard = guard;
    this.detail = detail;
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
