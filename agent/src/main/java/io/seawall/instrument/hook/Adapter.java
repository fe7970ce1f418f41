package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** Puts one client's calls under the guard. It is loaded at that client's first call. */
public interface Adapter {
  /**
   * Stands in for the hooked method. A checked exception goes to the application. So does an
   * unchecked one that the real method threw or that went through {@link Invocation#deliberate}; so
   * does an error such as a failed assertion. Any other is the agent's own fault, and is contained.
   */
  @Nullable Object intercept(Invocation invocation) throws Throwable;
}
