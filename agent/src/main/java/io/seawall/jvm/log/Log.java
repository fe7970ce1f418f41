package io.seawall.jvm.log;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.jvm.HelperPool;
import io.seawall.jvm.HelperPools;
import io.seawall.jvm.LastHook;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The agent's lines, on stderr or in a file. No setting of the application's logging reaches them.
 * A thread of their own writes them, in order, so any thread may log, whatever locks it holds.
 */
public final class Log {
  /** The name of the field that a line of text also shows. */
  public static final String TRACE_ID = "trace_id";

  private static final long FLUSH_PATIENCE_NANOS = SECONDS.toNanos(2);
  private static final long CALLERS_LEAD_NANOS = MILLISECONDS.toNanos(50);
  private static final HelperPool THREAD = HelperPools.single("log");
  private static final Stderr STDERR = new Stderr();
  private static final Outbox OUTBOX = new Outbox(THREAD);
  private static final Notices FAULTS = new Notices();
  private static final Notices UNPROTECTED = new Notices();
  private static final Notices OTHERS = new Notices();
  private static volatile Output output = new Output(false, null, STDERR);

  private Log() {}

  /** Says that the application has not run yet, and so has not replaced {@code System.err}. */
  public static void beforeTheApplication() {
    STDERR.jvmsOwn = System.err;
  }

  /** Applies to the lines from now on. Without a file they go to stderr. */
  public static void writeAs(boolean json, @Nullable String file) {
    output = new Output(json, file, STDERR);
  }

  /** Keeps the log working at the thread limit, and has the JVM's exit wait for its last lines. */
  public static void keepUntilExit() {
    THREAD.keepOne();
    LastHook.set(
        new Runnable() {
          @Override
          public void run() {
            flush();
          }
        });
  }

  /** Waits for the lines so far, unless the log is blocked. */
  public static void flush() {
    OUTBOX.flush(FLUSH_PATIENCE_NANOS);
  }

  /** A line with no level and no name before it. */
  public static void bare(String text) {
    add(Level.BARE, text);
  }

  public static void info(String text) {
    add(Level.INFO, text);
  }

  public static void warn(String text) {
    add(Level.WARN, text);
  }

  /**
   * A line about a call. It comes a moment later, since the caller may be printing the same failure
   * in several writes, and the line would land within that text.
   */
  public static void ofACall(Line line) {
    OUTBOX.add(line, output, CALLERS_LEAD_NANOS);
  }

  /** Warns of something only the first time. */
  public static void once(String text) {
    addIfNew(OTHERS, text);
  }

  /** Says once that something is not protected. */
  public static void unprotected(String text) {
    addIfNew(UNPROTECTED, text);
  }

  /** All that has been said not to be protected. */
  public static List<String> allUnprotected() {
    return UNPROTECTED.all();
  }

  /** Says once where the agent itself failed. The fault's message may quote a secret. */
  public static void fault(String consequence, Throwable fault) {
    try {
      Throwable root = fault.getCause() != null ? fault.getCause() : fault;
      StackTraceElement[] trace = root.getStackTrace();
      String what = root instanceof LinkageError ? root.toString() : root.getClass().getName();
      String news = FAULTS.add(what + (trace.length > 0 ? " at " + trace[0] : ""));
      if (news != null) {
        add(Level.ERROR, "internal fault, so " + consequence + ": " + news);
      }
    } catch (VirtualMachineError noMemoryOrStack) {
      // The caller is recovering from a fault, and that matters more than the line.
    }
  }

  private static void addIfNew(Notices said, String text) {
    String news = said.add(text);
    if (news != null) {
      warn(news);
    }
  }

  private static void add(Level level, String text) {
    OUTBOX.add(Line.of(level, text), output, 0);
  }
}
