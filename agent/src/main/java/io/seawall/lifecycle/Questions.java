package io.seawall.lifecycle;

import static java.util.Objects.requireNonNull;

import io.seawall.jvm.Exchange;
import io.seawall.jvm.HelperThreads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Paths;
import java.util.List;

/** Answers a command inside the running JVM. A question is a verb and its arguments. */
public final class Questions {
  public static final String ATTACH = "attach";
  public static final String STATUS = "status";
  public static final String WATCH = "watch";
  public static final String RELEASE = "release";
  public static final String DRILL = "drill";

  private Questions() {}

  /** Runs on the JVM's one thread for attaching, which jcmd and jstack need too. */
  public static void start(String argument, Instrumentation instrumentation) throws IOException {
    Exchange exchange = Exchange.join(Paths.get(argument));
    serve(exchange, () -> answer(exchange, instrumentation));
  }

  /** Returns whether the exchange goes on, on another thread. */
  private static boolean answer(Exchange exchange, Instrumentation instrumentation)
      throws Exception {
    List<String> question = requireNonNull(exchange.receive(0));
    String verb = question.get(0);
    List<String> arguments = question.subList(1, question.size());
    switch (verb) {
      case ATTACH:
        exchange.send(Attachment.attach(arguments.get(0), instrumentation));
        return false;
      case STATUS:
        exchange.send(LiveReports.now(deployment()));
        return false;
      case WATCH:
        return onOwnThread("status", exchange, () -> LiveReports.watch(deployment(), exchange));
      case RELEASE:
        exchange.send(Resets.reset(arguments, instrumentation));
        return false;
      case DRILL:
        return onOwnThread("drill", exchange, new Drill(deployment(), exchange, arguments)::run);
      default:
        throw new IOException(
            "that JVM has Seawall " + Startup.version() + ", which cannot do '" + verb + "'");
    }
  }

  /** The running agent. Without one, the question is refused. */
  static Deployment deployment() throws IOException {
    Deployment running = Startup.isInstalled() ? Assembly.running : null;
    if (running == null) {
      throw new IOException("Seawall does not run in that JVM; attach it first");
    }
    return running;
  }

  /** For an answer that takes long. It must end soon after {@link Exchange#otherHasGone}. */
  static boolean onOwnThread(String purpose, Exchange exchange, LongAnswer answer) {
    Step whole =
        () -> {
          answer.give();
          return false;
        };
    new HelperThreads(purpose).newThread(() -> serve(exchange, whole)).start();
    return true;
  }

  /** The command is told of any failure, and the application of none. */
  private static void serve(Exchange exchange, Step step) {
    boolean goesOn = false;
    try {
      try {
        goesOn = step.run();
      } catch (Throwable failure) {
        exchange.refuse(
            failure.getClass() == IOException.class
                ? String.valueOf(failure.getMessage())
                : "that JVM could not answer: " + failure);
      } finally {
        if (!goesOn) {
          exchange.close();
        }
      }
    } catch (IOException directoryIsGone) {
      // Nobody is left to tell.
    }
  }

  interface LongAnswer {
    void give() throws Exception;
  }

  private interface Step {
    boolean run() throws Exception;
  }
}
