package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** Calls one real method. Public only for its generated subclasses, which other loaders define. */
public abstract class Invoker {
  /** For a notice, whose method runs by itself afterwards. */
  static final Invoker NOTHING =
      new Invoker() {
        @Override
        public @Nullable Object invoke(Object receiver, Object[] arguments) {
          return null;
        }
      };

  public abstract @Nullable Object invoke(Object receiver, Object[] arguments) throws Throwable;
}
