package io.seawall.policy.settings;

/** The {@code timeout} section. Each limit is positive, or {@link #NONE}. */
public final class TimeoutSettings {
  public static final long NONE = Long.MAX_VALUE;
  public static final TimeoutSettings OFF = new TimeoutSettings(NONE, NONE, NONE);

  public final long attemptNanos;
  public final long totalNanos;
  public final long idleNanos;

  /** The longest that any one attempt can take. */
  public final long oneAttemptNanos;

  public TimeoutSettings(Section timeout) {
    this(timeout.nanos("attempt"), timeout.nanos("total"), timeout.nanos("idle"));
  }

  private TimeoutSettings(long attemptNanos, long totalNanos, long idleNanos) {
    this.attemptNanos = attemptNanos;
    this.totalNanos = totalNanos;
    this.idleNanos = idleNanos;
    oneAttemptNanos = Math.min(attemptNanos, totalNanos);
  }
}
