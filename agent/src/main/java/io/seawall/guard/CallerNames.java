package io.seawall.guard;

import org.jspecify.annotations.Nullable;

/** Names the class that made a call, for the message of a {@link Problem}. */
public interface CallerNames {
  /** Readies what {@link #of} needs, since memory may be short by then. */
  void prepare();

  /** Null if it is not known, or would cost too much now. It never throws. */
  @Nullable String of(Requester requester, boolean hasWaited);

  /** Tells a call that begins on this thread who makes it, if that is cheap. It never throws. */
  void nameAhead(Requester requester);
}
