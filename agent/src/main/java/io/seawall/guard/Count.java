package io.seawall.guard;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is counted for each destination. The report, the metrics, the MBeans and {@code status}
 * follow this table. In observe mode, a timeout, rejection or retry is one that would have
 * happened.
 */
public enum Count {
  CALLS("Calls that the application made, those that got no connection too.", "Calls"),
  CONNECTS("TCP connects, JDBC logins and waits for a pooled connection."),
  FAILED_CONNECTS("Connects that failed or were refused at the first try. Each is also a call."),
  SUCCESSES("Tries that the destination answered, other than with a server error."),
  FAILURES(
      "All timeouts, and the other tries that ended in an I/O error, a server error or no connection.",
      "Failed"),
  STREAMS("Tries that became an event stream or another protocol."),
  TIMEOUTS("Waits that a timeout or a deadline ended.", "Timeouts"),
  BREAKER_REFUSALS("Tries that the breaker refused.", "Refused"),
  BULKHEAD_REFUSALS("Tries that the limit on concurrency refused.", "Refused"),
  RATE_LIMIT_REFUSALS("Tries that the rate limit refused.", "Refused"),
  RETRIES("Tries after the first.", "Retries"),
  RETRIES_SUPPRESSED("Retries that the budget did not allow."),
  FALLBACKS("Calls that got the fallback response."),
  INJECTED_FAULTS("Tries that the fault section delayed or failed."),
  BREAKER_OPENINGS("Times that the breaker opened.");

  public final String meaning;

  /** Its heading in {@code status}, if it is shown. Counts that share one are added up. */
  public final @Nullable String column;

  Count(String meaning) {
    this(meaning, null);
  }

  Count(String meaning, @Nullable String column) {
    this.meaning = meaning;
    this.column = column;
  }

  /** Its name in a report. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
