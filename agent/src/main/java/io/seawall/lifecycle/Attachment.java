package io.seawall.lifecycle;

import io.seawall.instrument.weave.LoadedClasses;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Mode;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** What the attach command does inside the running JVM. Unlike a start, it never ends the JVM. */
final class Attachment {
  private Attachment() {}

  /** Returns a summary, and then what stays unprotected. */
  static List<String> attach(String policyFile, Instrumentation instrumentation) throws Exception {
    Options options = new Options(policyFile);
    if (Startup.isInstalled()) {
      options.problems.add("Seawall already runs in that JVM; edit its policy file instead");
    } else if (options.mode == Mode.OFF) {
      options.problems.add("that JVM was started with " + options.modeSource + " set to off");
    }
    Revision policies = options.problems.isEmpty() ? Startup.read(options) : null;
    if (policies == null) {
      throw new IOException(String.join("; ", options.problems));
    }
    int classes =
        LoadedClasses.rewrite(Startup.install(policies, instrumentation), instrumentation);
    String summary = Startup.version() + ", " + options.path + ", " + policies.content.summary();
    Log.info("attached, " + summary);
    Log.flush();
    List<String> answer = new ArrayList<>();
    answer.add(summary + "; " + classes + " loaded classes were examined again");
    answer.addAll(Log.allUnprotected());
    return answer;
  }
}
