package io.seawall.client.method;

/** Whether an interrupt would end a thread's present wait. */
enum Park {
  NONE,
  INTERRUPTIBLE,

  /**
   * JSch waits for a thread that reads the socket, which must be closed too. Some of its waits
   * ignore an interrupt, and after the others the next request would get the late answer.
   */
  ON_SSH,

  /**
   * It would go on waiting, and might hold an interrupt of the application's that we cannot see.
   */
  DEAF;

  static boolean holds(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  static Park of(Thread thread) {
    return holds(thread) ? of(thread.getStackTrace()) : NONE;
  }

  private static Park of(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      String method = frame.getMethodName();
      boolean concurrent = type.startsWith("java.util.concurrent.");
      if (method.contains("Uninterruptibl")
          || (concurrent && (method.equals("lock") || method.equals("join")))
          // Within a channel's own code an interrupt closes it.
          || type.equals("sun.nio.ch.FileChannelImpl")) {
        return DEAF;
      }
      if (!type.startsWith("java.") && !type.startsWith("jdk.") && !type.startsWith("sun.")) {
        return SshSocket.isOfJsch(type) ? ON_SSH : INTERRUPTIBLE;
      }
    }
    return INTERRUPTIBLE;
  }
}
