package io.seawall.policy;

/** How far a policy may interfere, from least to most. */
public enum Mode {
  OFF,

  /** Counts what would have happened, and changes nothing. */
  OBSERVE,

  ENFORCE;

  /** This mode, or the ceiling if that is lower. */
  public Mode cappedBy(Mode ceiling) {
    return compareTo(ceiling) <= 0 ? this : ceiling;
  }
}
