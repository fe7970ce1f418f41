package io.seawall.start;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.OwnClasses;
import io.seawall.log.Log;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the -javaagent flag does: read the options and the file, then install the agent. */
public final class Startup {
  private static final int BAD_INPUT = 2;
  private static final String BRIDGE = "java.lang.SeawallBridge";

  private Startup() {}

  public static void start(@Nullable String argument, Instrumentation instrumentation)
      throws Exception {
    String version = "version " + Startup.class.getPackage().getImplementationVersion();
    if (isInstalled()) {
      Log.info("already running in this JVM, so the second -javaagent flag is ignored");
      return;
    }
    Options options = new Options(argument);
    if (options.mode == Mode.OFF) {
      Log.info(version + ", mode off by " + options.modeSource + "; nothing is protected");
      return;
    }
    PolicyFile file = options.problems.isEmpty() ? read(options) : null;
    if (file == null) {
      giveUp(options);
      return;
    }
    if (file.mode != Mode.OFF) {
      JdkInternals.use(instrumentation);
      JdkInternals.defineInJavaLang(BRIDGE, OwnClasses.bytesOf(BRIDGE));
      Assembly.install(file, instrumentation);
    }
    Log.info(version + ", " + options.path + ", " + summary(file));
  }

  static String summary(PolicyFile file) {
    int count = file.policies.size() + file.inbound.size();
    List<String> faulty = new ArrayList<>();
    for (Policy policy : file.policies) {
      if (policy.fault != null) {
        faulty.add("'" + policy.name + "'");
      }
    }
    return count
        + (count == 1 ? " policy" : " policies")
        + ", mode "
        + file.mode.name().toLowerCase(Locale.ROOT)
        + risks(file)
        + (faulty.isEmpty() ? "" : "; FAULTS ARE BEING INJECTED by " + String.join(", ", faulty));
  }

  private static String risks(PolicyFile file) {
    int count = file.warnings.size();
    return count == 0
        ? ""
        : "; "
            + count
            + (count == 1 ? " warning" : " warnings")
            + ", which the check command shows";
  }

  private static boolean isInstalled() {
    try {
      Class.forName(BRIDGE, false, null);
      return true;
    } catch (ClassNotFoundException expected) {
      return false;
    }
  }

  private static @Nullable PolicyFile read(Options options) {
    try {
      return PolicyReader.read(new File(options.path), options.mode);
    } catch (InvalidPolicyException e) {
      options.problems.addAll(e.problems());
      return null;
    }
  }

  private static void giveUp(Options options) {
    List<String> problems = options.problems;
    for (String problem : problems) {
      System.err.println(problem);
    }
    if (!options.continuesOnError) {
      System.exit(BAD_INPUT);
    }
    Log.warn("the application starts unprotected, as -Dseawall.on-error=continue asks");
  }
}
