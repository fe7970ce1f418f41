package io.seawall.policy;

import java.util.Locale;

/** How far a policy may interfere, from least to most. */
public enum Mode {
  OFF,

  /** Counts what would have happened, and changes nothing. */
  OBSERVE,

  ENFORCE;

  /** As the policy file writes it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** This mode, or the ceiling if that is lower. */
  public Mode cappedBy(Mode ceiling) {
    return compareTo(ceiling) <= 0 ? this : ceiling;
  }
}
