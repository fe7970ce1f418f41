package io.seawall.jvm;

/** Runs a task as the JVM exits. */
public final class LastHook {
  /** Of the JDK's own ten hooks, which run in turn, it uses 0 to 2. The application's are in 1. */
  private static final int SLOT = 7;

  private LastHook() {}

  /**
   * The task runs after the application's shutdown hooks, and needs no thread of its own. Where the
   * JDK does not allow that, it is an ordinary hook.
   */
  public static void set(Runnable task) {
    try {
      Class<?> shutdown = JdkInternals.bootClass("java.lang.Shutdown");
      JdkInternals.method(shutdown, "add", int.class, boolean.class, Runnable.class)
          .invoke(null, SLOT, true, task);
    } catch (ReflectiveOperationException takenOrAnotherJdk) {
      Runtime.getRuntime().addShutdownHook(new HelperThreads("exit").newThread(task));
    }
  }
}
