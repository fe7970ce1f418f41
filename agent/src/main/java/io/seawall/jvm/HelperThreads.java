package io.seawall.jvm;

import io.seawall.jvm.log.Log;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;

/** Makes daemon threads that keep nothing of the application that caused them. */
public final class HelperThreads implements ThreadFactory {
  private static final ThreadGroup GROUP = ownGroup();

  /** The JDK's handler would write to stderr on the failing thread, without a cap. */
  private static final Thread.UncaughtExceptionHandler TO_THE_LOG =
      new Thread.UncaughtExceptionHandler() {
        @Override
        public void uncaughtException(Thread thread, Throwable fault) {
          Log.fault("a task on " + thread.getName() + " failed", fault);
        }
      };

  private final String name;
  private final boolean runsApplication;

  public HelperThreads(String purpose) {
    this(purpose, false);
  }

  private HelperThreads(String purpose, boolean runsApplication) {
    name = "seawall-" + purpose;
    this.runsApplication = runsApplication;
  }

  /** For the application's callbacks. What they throw goes to its own handler. */
  static HelperThreads forApplication(String purpose) {
    return new HelperThreads(purpose, true);
  }

  /** Whether it is one on which the agent ends waits. */
  public static boolean isATimer(Thread thread) {
    return thread.getThreadGroup() == GROUP && thread.getName().equals("seawall-timer");
  }

  @Override
  public Thread newThread(Runnable task) {
    // Otherwise the thread keeps the class loaders of all the code on this stack.
    return Privileged.get(
        new PrivilegedAction<Thread>() {
          @Override
          public Thread run() {
            Thread thread = new Thread(GROUP, task, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(OwnClasses.LOADER);
            if (!runsApplication) {
              thread.setUncaughtExceptionHandler(TO_THE_LOG);
            }
            return thread;
          }
        });
  }

  /**
   * Not the root group itself: a security manager lets no application rename a thread there or
   * start one from it, which clients do when we continue their calls.
   */
  private static ThreadGroup ownGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return new ThreadGroup(group, "seawall");
  }
}
