package io.seawall.policy.settings;

/** The {@code timeout} section. Each limit is positive, or {@link #NONE}. */
public final class TimeoutSettings {
  public static final long NONE = Long.MAX_VALUE;
  public static final TimeoutSettings OFF = new TimeoutSettings(NONE, NONE, NONE, NONE);

  public final long attemptNanos;
  public final long totalNanos;
  public final long idleNanos;
  public final long connectNanos;

  /** The longest that any one attempt can take. */
  public final long oneAttemptNanos;

  public TimeoutSettings(Section timeout) {
    this(
        timeout.nanos("attempt"),
        timeout.nanos("total"),
        timeout.nanos("idle"),
        timeout.nanos("connect"));
  }

  public TimeoutSettings withoutIdle() {
    return new TimeoutSettings(attemptNanos, totalNanos, NONE, connectNanos);
  }

  private TimeoutSettings(long attemptNanos, long totalNanos, long idleNanos, long connectNanos) {
    this.attemptNanos = attemptNanos;
    this.totalNanos = totalNanos;
    this.idleNanos = idleNanos;
    this.connectNanos = connectNanos;
    oneAttemptNanos = Math.min(attemptNanos, totalNanos);
  }
}
