package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

/**
 * Tells a call's request from others to the same destination, so that one which always fails does
 * not keep the others out. It is asked only when the call might be rejected.
 */
public interface RequestKind {
  /** Equal for requests that are alike. */
  int requestKind();

  /**
   * What is left of a deadline of the application's own that {@link Permit#settleAsCutShort} is
   * told of, or {@code NONE}.
   */
  default long ownDeadlineNanos() {
    return NONE;
  }

  /** For a path or a statement. Digits are left out, since they are mostly ids. */
  static int of(String text) {
    int hash = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      hash = c >= '0' && c <= '9' ? hash : 31 * hash + c;
    }
    return hash;
  }
}
