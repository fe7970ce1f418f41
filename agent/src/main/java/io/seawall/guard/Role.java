package io.seawall.guard;

/** The part that a call plays. Most exist for JDBC's pools and transactions. */
public enum Role {
  /** May be rejected, and may be a probe. */
  CALL(true, true),

  /** Opens a socket. It is a {@link #CALL} to the breaker, and a connect to the meter. */
  DIAL(true, true),

  /** A wait for a connection. These have a bulkhead of their own, and pass a half-open breaker. */
  CONNECT(true, false),

  /**
   * Part of work that is under way, such as a commit. It enters the bulkhead even if that is full.
   */
  CONTINUATION(false, true),

  /**
   * A rollback, or a pool's own connect or check. It is only timed, and takes no place in the
   * bulkhead.
   */
  UPKEEP(false, false);

  final boolean mayBeRejected;

  /** Otherwise the breaker hears only of failures. */
  final boolean provesHealth;

  Role(boolean mayBeRejected, boolean provesHealth) {
    this.mayBeRejected = mayBeRejected;
    this.provesHealth = provesHealth;
  }

  boolean mayBeAProbe() {
    return mayBeRejected && provesHealth;
  }
}
