package io.seawall.jvm.log;

import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.OwnClasses;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.simple.SimpleLoggerFactory;

/** The agent's lines on stderr. No setting of the application's logging reaches them. */
public final class Log {
  private static final Logger LOGGER = createLogger();
  private static final Notices FAULTS = new Notices();
  private static final Notices UNPROTECTED = new Notices();

  private Log() {}

  public static void info(String text) {
    LOGGER.info(line(text));
  }

  public static void warn(String text) {
    LOGGER.warn(line(text));
  }

  /** Says once that something is not protected. */
  public static void unprotected(String text) {
    String news = UNPROTECTED.add(text);
    if (news != null) {
      warn(news);
    }
  }

  /** For a thread that holds a class loader's lock, which a redirected stderr may need. */
  public static void unprotectedFromAnotherThread(String text) {
    String news = UNPROTECTED.add(text);
    if (news != null) {
      Runnable say =
          new Runnable() {
            @Override
            public void run() {
              warn(news);
            }
          };
      Thread thread = new HelperThreads("log").newThread(say);
      thread.setDaemon(false);
      thread.start();
    }
  }

  /** All that has been said not to be protected. */
  public static List<String> allUnprotected() {
    return UNPROTECTED.all();
  }

  /** Says once where the agent itself failed. The fault's message may quote a secret. */
  public static void fault(String consequence, Throwable fault) {
    Throwable root = fault.getCause() != null ? fault.getCause() : fault;
    StackTraceElement[] trace = root.getStackTrace();
    String what = root instanceof LinkageError ? root.toString() : root.getClass().getName();
    String news = FAULTS.add(what + (trace.length > 0 ? " at " + trace[0] : ""));
    if (news != null) {
      LOGGER.error(line("internal fault, so " + consequence + ": " + news));
    }
  }

  /** Keeps a name that holds a line break from forging a second line. */
  private static String line(String text) {
    return "seawall: " + Text.printable(text);
  }

  /** slf4j-simple finds its settings through the context loader. */
  private static Logger createLogger() {
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(OwnClasses.LOADER);
    try {
      return new SimpleLoggerFactory().getLogger("seawall");
    } finally {
      thread.setContextClassLoader(context);
    }
  }
}
