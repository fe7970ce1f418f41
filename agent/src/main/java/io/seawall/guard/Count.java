package io.seawall.guard;

import java.util.Locale;

/**
 * What is counted for each destination. In observe mode the guard's acts are those it held back.
 */
public enum Count {
  CALLS("Calls that the application made."),
  CONNECTS("JDBC logins and waits for a pooled connection."),
  SUCCESSES("Tries that the destination answered, other than with a server error."),
  FAILURES("Tries that ended in an I/O error, a timeout or a server error."),
  STREAMS("Tries that became an event stream or another protocol."),
  TIMEOUTS("Waits that a timeout or a deadline ended."),
  BREAKER_REFUSALS("Tries that the breaker refused."),
  BULKHEAD_REFUSALS("Tries that the limit on concurrency refused."),
  RATE_LIMIT_REFUSALS("Tries that the rate limit refused."),
  RETRIES("Tries after the first."),
  RETRIES_SUPPRESSED("Retries that the budget did not allow."),
  FALLBACKS("Calls that got the fallback response."),
  INJECTED_FAULTS("Tries that the fault section delayed or failed."),
  BREAKER_OPENINGS("Times that the breaker opened.");

  public final String meaning;

  Count(String meaning) {
    this.meaning = meaning;
  }

  /** Its name in a report. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
