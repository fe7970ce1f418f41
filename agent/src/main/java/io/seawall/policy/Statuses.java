package io.seawall.policy;

import java.util.BitSet;

/** A set of HTTP status codes. */
public final class Statuses {
  private final BitSet codes = new BitSet();

  public Statuses(int... codes) {
    for (int code : codes) {
      this.codes.set(code);
    }
  }

  public boolean contains(int status) {
    return status >= 0 && codes.get(status);
  }
}
