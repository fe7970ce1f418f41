package io.seawall.instrument.hook;

import java.util.concurrent.TimeUnit;

/** For tests of code that wants an invocation, and never runs its real method. */
public final class Invocations {
  private Invocations() {}

  public static Invocation ofNothing() {
    Hook hook = Hook.notice("java/lang/Object", "notify", "()V", TimeUnit.DAYS);
    Invocation invocation =
        Invocation.push(new Target(hook, Invoker.NOTHING, null), new Object(), null, null);
    invocation.pop();
    return invocation;
  }

  /** Whether the dispatcher would answer this exception by running the real method. */
  public static boolean wouldProceedAfter(Invocation invocation, Throwable exception) {
    return !invocation.isMeantForTheApplication(exception);
  }
}
