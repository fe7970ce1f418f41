package io.seawall.monitor.measure;

import io.seawall.client.CallingClass;
import io.seawall.client.Frameworks;
import io.seawall.guard.Requester;
import io.seawall.jvm.Callers;
import io.seawall.jvm.Privileged;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads stacks as the names of their classes, innermost first, and finds a call's caller there. */
final class Stacks {
  private Stacks() {}

  static List<String> ofThisThread() {
    Class<?>[] classes = Callers.onThisThread();
    List<String> frames = new ArrayList<>(classes.length);
    for (Class<?> type : classes) {
      frames.add(type.getName());
    }
    return frames;
  }

  /** This stops the thread for a moment, and on older JDKs all others too. */
  static List<String> of(Thread other) {
    StackTraceElement[] stack =
        Privileged.get(
            new PrivilegedAction<StackTraceElement[]>() {
              @Override
              public StackTraceElement[] run() {
                return other.getStackTrace();
              }
            });
    List<String> frames = new ArrayList<>(stack.length);
    for (StackTraceElement frame : stack) {
      frames.add(frame.getClassName());
    }
    return frames;
  }

  /** Whether its stack could tell no more than its site does. */
  static boolean isCalledByApplication(Requester requester) {
    String site = requester.callSite();
    return site != null && !Frameworks.includes(site);
  }

  /** With no stack. A site in a client or a pool says nothing of who is behind it. */
  static @Nullable String callerOf(Requester requester) {
    String site = requester.callSite();
    return site != null && Frameworks.kindOf(site).makesCalls ? CallingClass.shown(site) : null;
  }

  static @Nullable String callerOf(Requester requester, List<String> frames) {
    List<String> outer = requester.isAsynchronous() ? frames : fromTheAgentOutwards(frames);
    List<String> callers = new ArrayList<>(requester.callersAmong(outer));
    String site = requester.callSite();
    if (site != null) {
      callers.add(0, site);
    }
    return CallingClass.among(callers);
  }

  /** A blocked thread may be deep in any library, such as a TLS provider, which is no caller. */
  private static List<String> fromTheAgentOutwards(List<String> frames) {
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i).startsWith("io.seawall.")) {
        return frames.subList(i, frames.size());
      }
    }
    return frames;
  }
}
