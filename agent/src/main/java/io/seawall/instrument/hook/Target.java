package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** A hook as it applies to one class of receiver: its adapter and the real method. */
public final class Target {
  final Hook hook;
  final Invoker invoker;

  /** Null if the adapter could not be loaded. */
  final @Nullable Adapter adapter;

  /** Only the JDK defines java.*, so there one target serves every receiver, and pins no loader. */
  final boolean isOfTheJdk;

  Target(Hook hook, Invoker invoker, @Nullable Adapter adapter) {
    isOfTheJdk = hook.owner.startsWith("java/");
    this.hook = hook;
    this.invoker = invoker;
    this.adapter = adapter;
  }

  /** Runs the real method, past its own prologue. */
  public @Nullable Object invoke(Object receiver, Object... arguments) throws Throwable {
    Invocation invocation = Invocation.push(this, receiver, arguments, null);
    try {
      return invocation.proceed();
    } finally {
      invocation.pop();
    }
  }
}
