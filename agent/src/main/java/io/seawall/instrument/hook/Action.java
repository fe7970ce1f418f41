package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** A call into a client: the application's, or one that an adapter makes itself. */
public interface Action {
  @Nullable Object proceed() throws Throwable;
}
