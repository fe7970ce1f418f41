package io.seawall.policy.settings;

import java.util.BitSet;

/** A set of HTTP status codes. */
public final class Statuses {
  private final BitSet codes;

  public Statuses(BitSet codes) {
    this.codes = (BitSet) codes.clone();
  }

  public boolean contains(int status) {
    return status >= 0 && codes.get(status);
  }
}
