package io.seawall.client.method;

import io.seawall.client.Causes;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.jvm.Privileged;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a method throws for the agent, and what its own exceptions say about its destination. */
final class Exceptions {
  private static final String OURS = "seawall: ";
  private static final Pattern TIMEOUT = Pattern.compile("(?i)timed?out");
  private static final Pattern FAILURE_TO_REACH =
      Pattern.compile(
          "(Unavailable|Connect|Connection|Communications?|Transport|Network|Remote|IO|Messaging)"
              + "Exception$");

  private final RealMethod method;
  private final List<Class<?>> declared = new ArrayList<>();

  Exceptions(RealMethod method) {
    this.method = method;
    for (String name : method.key.exceptions) {
      try {
        ClassLoader loader = Privileged.loaderOf(method.owner);
        declared.add(Class.forName(name.replace('/', '.'), false, loader));
      } catch (ClassNotFoundException | LinkageError missing) {
        // Then no caller catches it either.
      }
    }
  }

  static Outcome judge(Throwable thrown) {
    Outcome outcome = thrown instanceof Error ? Outcome.IGNORED : Outcome.DECLINED;
    for (Throwable cause : Causes.of(thrown)) {
      if (TIMEOUT.matcher(simpleName(cause.getClass())).find() || wasEndedByUs(cause)) {
        return Outcome.FAILURE;
      }
      if (isAnInterrupt(cause) || cause instanceof CancellationException) {
        outcome = Outcome.IGNORED;
      } else if (cause instanceof IOException
          && outcome != Outcome.IGNORED
          && !(cause instanceof FileNotFoundException || cause instanceof NoSuchFileException)) {
        outcome = Outcome.FAILURE;
      }
    }
    return outcome;
  }

  /** A timeout or rejection under any policy, also if only its message was passed on. */
  static boolean isOfOurMaking(Throwable thrown) {
    return Causes.of(thrown).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains(OURS));
  }

  Throwable of(Problem problem) {
    IOException io = asIo(problem);
    Throwable fitting = fitting(io);
    return fitting != null ? fitting : new UncheckedIOException(problem.message(), io);
  }

  /** For an interrupt of the application's, during a backoff or a wait for a permit. */
  Throwable of(InterruptedException interrupt) {
    if (declares(interrupt)) {
      return interrupt;
    }
    Thread.currentThread().interrupt();
    InterruptedIOException io = new InterruptedIOException(OURS + "interrupted before the call");
    Throwable fitting = fitting(io);
    return fitting != null ? fitting : new UncheckedIOException(io.getMessage(), io);
  }

  /** What the caller gets for an exception that came after the timeout. */
  Throwable after(Problem timeout, Throwable thrown, boolean interfered) {
    boolean ofAnInnerMethod = thrown instanceof UncheckedIOException && isOurTimeout(thrown);
    boolean tellsOfIt = false;
    for (Throwable cause : Causes.of(thrown)) {
      tellsOfIt |= isOurTimeout(cause);
    }
    if (!ofAnInnerMethod && (!interfered || tellsOfIt || thrown instanceof Error)) {
      return thrown;
    }
    IOException io = asIo(timeout);
    Throwable ours = fitting(io);
    if (ours == null
        && declares(thrown)
        && !(thrown instanceof InterruptedException || thrown instanceof RuntimeException)) {
      // Its own word for a broken wait, which its callers handle.
      thrown.addSuppressed(io);
      return thrown;
    }
    ours = ours != null ? ours : new UncheckedIOException(timeout.message(), io);
    // Not as the cause, in which a framework would see an interrupt to restore.
    ours.addSuppressed(thrown);
    return ours;
  }

  private static IOException asIo(Problem problem) {
    return problem.isTimeout()
        ? new SocketTimeoutException(problem.message())
        : new ConnectException(problem.message());
  }

  /** Null if it declares only types that would tell a lie, such as a lack of funds. */
  private @Nullable Throwable fitting(IOException io) {
    if (declares(io)) {
      return io;
    }
    Throwable best = null;
    int bestFit = 0;
    for (Class<?> type : declared) {
      int fit = fitOf(simpleName(type), io instanceof SocketTimeoutException);
      Throwable made = fit > bestFit ? make(type, io) : null;
      if (made != null) {
        best = made;
        bestFit = fit;
      }
    }
    return best;
  }

  /** Only its name says what a type is for. The last to fit is a library's own, as JMS has one. */
  private int fitOf(String name, boolean isTimeout) {
    if (TIMEOUT.matcher(name).find()) {
      return isTimeout ? 3 : 0;
    }
    if (FAILURE_TO_REACH.matcher(name).find()) {
      return 2;
    }
    String stem = name.replaceFirst("Exception$", "").toLowerCase(Locale.ROOT);
    boolean isGeneral =
        stem.matches("sql|jms|naming|ldap|t|execution")
            || (stem.length() > 2
                && method.owner.getName().toLowerCase(Locale.ROOT).contains(stem));
    return isGeneral ? 1 : 0;
  }

  private static @Nullable Throwable make(Class<?> type, IOException cause) {
    try {
      Throwable plain = null;
      for (Constructor<?> constructor : type.getConstructors()) {
        Class<?>[] parameters = constructor.getParameterTypes();
        if (parameters.length == 0 || parameters[0] != String.class) {
          continue;
        }
        if (parameters.length == 2 && parameters[1].isInstance(cause)) {
          return (Throwable) constructor.newInstance(cause.getMessage(), cause);
        }
        if (parameters.length == 1) {
          plain = (Throwable) constructor.newInstance(cause.getMessage());
        }
      }
      return plain == null ? null : plain.initCause(cause);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
      return null;
    }
  }

  private boolean declares(Throwable exception) {
    for (Class<?> type : declared) {
      if (type.isInstance(exception)) {
        return true;
      }
    }
    return false;
  }

  private static boolean wasEndedByUs(Throwable exception) {
    for (Throwable suppressed : exception.getSuppressed()) {
      if (isOurTimeout(suppressed)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOurTimeout(Throwable exception) {
    return String.valueOf(exception.getMessage()).startsWith(OURS + Problem.Reason.TIMEOUT.word);
  }

  /** OkHttp reports its own timeouts with the type of an interrupt. */
  private static boolean isAnInterrupt(Throwable cause) {
    return cause instanceof InterruptedException
        || cause instanceof ClosedByInterruptException
        || (cause.getClass() == InterruptedIOException.class
            && !TIMEOUT.matcher(String.valueOf(cause.getMessage())).find());
  }

  /** {@code getSimpleName} loads the enclosing class. */
  private static String simpleName(Class<?> type) {
    String name = type.getName();
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }
}
