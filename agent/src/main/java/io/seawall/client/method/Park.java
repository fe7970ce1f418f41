package io.seawall.client.method;

/** Whether an interrupt would end a thread's present wait. */
enum Park {
  NONE,
  INTERRUPTIBLE,

  /** It waits for JSch's own thread, which reads the socket. */
  IN_JSCH,

  /**
   * An interrupt would do harm. Or the thread would go on waiting, and might hold an interrupt of
   * the application's that we cannot see.
   */
  DEAF;

  static boolean holds(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  static Park of(Thread thread) {
    return holds(thread) ? of(thread.getStackTrace()) : NONE;
  }

  /** A class whose initializer fails can never be used again. */
  static boolean initializesAClass(Thread thread) {
    return initializesAClass(thread.getStackTrace());
  }

  /** An initializer that has itself called the named method gets its timeout like any caller. */
  private static boolean initializesAClass(StackTraceElement[] stack) {
    boolean found = false;
    for (StackTraceElement frame : stack) {
      found |= frame.getMethodName().equals("<clinit>");
      if (found && frame.getClassName().equals(Execution.class.getName())) {
        return true;
      }
    }
    return false;
  }

  private static Park of(StackTraceElement[] stack) {
    if (initializesAClass(stack)) {
      return DEAF;
    }
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      String method = frame.getMethodName();
      boolean concurrent = type.startsWith("java.util.concurrent.");
      if (method.contains("Uninterruptibl")
          || (concurrent && (method.equals("lock") || method.equals("join")))
          // Within a channel's own code an interrupt closes it, and so a virtual thread's socket.
          || type.equals("sun.nio.ch.FileChannelImpl")
          || type.equals("sun.nio.ch.Poller")
          // It would close the connection with all its sessions for good, even under failover.
          || type.startsWith("org.apache.activemq.transport.")) {
        return DEAF;
      }
      if (!type.startsWith("java.") && !type.startsWith("jdk.") && !type.startsWith("sun.")) {
        return type.contains(".jsch.") ? IN_JSCH : INTERRUPTIBLE;
      }
    }
    return INTERRUPTIBLE;
  }
}
