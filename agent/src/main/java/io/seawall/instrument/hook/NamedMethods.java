package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** Where the bridge leads for the methods that a policy names. It contains its own faults. */
public interface NamedMethods {
  /**
   * A rewritten method begins. Returns what to give to {@link #call}, or null if it is to go on.
   *
   * @param type the class of the receiver, or of a static method
   * @param method a {@link MethodKey}
   */
  @Nullable Object divert(Class<?> type, String method);

  /** Stands in for the method. */
  @Nullable Object call(Object diverted, @Nullable Object receiver, Object @Nullable [] arguments)
      throws Throwable;

  /** This thread is about to interrupt the target, which may be itself. */
  void interrupts(Thread target);

  /** This thread is about to use a channel, which an interrupt would close. */
  void usesAChannel();
}
