package io.seawall.lifecycle;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.SocketReset;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** What the release command does inside the running JVM. It needs no agent, and installs none. */
public final class Resets {
  public static final String RESET = "reset";
  public static final String GONE = "gone";

  private Resets() {}

  /** Takes descriptors, each followed by its inode. Answers for each: reset, gone or the error. */
  static List<String> reset(List<String> sockets, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    JdkInternals.use(instrumentation);
    SocketReset resetter = new SocketReset();
    List<String> results = new ArrayList<>();
    for (int i = 0; i < sockets.size(); i += 2) {
      try {
        int descriptor = Integer.parseInt(sockets.get(i));
        results.add(resetter.reset(descriptor, Long.parseLong(sockets.get(i + 1))) ? RESET : GONE);
      } catch (IOException e) {
        results.add(String.valueOf(e.getMessage()));
      }
    }
    return results;
  }
}
