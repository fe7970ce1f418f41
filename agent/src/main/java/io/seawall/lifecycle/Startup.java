package io.seawall.lifecycle;

import io.seawall.instrument.weave.Transformer;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Mode;
import io.seawall.policy.yaml.InvalidPolicyException;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the -javaagent flag does: read the options and the file, then install the agent. */
public final class Startup {
  private static final int BAD_INPUT = 2;
  private static final String BRIDGE = "java.lang.SeawallBridge";

  private Startup() {}

  public static void start(@Nullable String argument, Instrumentation instrumentation)
      throws Exception {
    Log.beforeTheApplication();
    try {
      startIfAsked(argument, instrumentation);
    } finally {
      // So that these lines come before the application's, also if it halts at once.
      Log.flush();
    }
  }

  private static void startIfAsked(@Nullable String argument, Instrumentation instrumentation)
      throws Exception {
    if (isInstalled()) {
      Log.info("already running in this JVM, so the second -javaagent flag is ignored");
      return;
    }
    Options options = new Options(argument);
    if (options.mode == Mode.OFF) {
      Log.info(version() + ", mode off by " + options.modeSource + "; nothing is protected");
      return;
    }
    Revision policies = options.problems.isEmpty() ? read(options) : null;
    if (policies == null) {
      giveUp(options);
      return;
    }
    // Also if the file says off, since a reload can change that.
    install(policies, instrumentation);
    Log.info(version() + ", " + options.path + ", " + policies.content.summary());
  }

  static String version() {
    return "version " + Startup.class.getPackage().getImplementationVersion();
  }

  static Transformer install(Revision policies, Instrumentation instrumentation) throws Exception {
    policies.directTheLog();
    JdkInternals.use(instrumentation);
    JdkInternals.defineInJavaLang(BRIDGE, OwnClasses.bytesOf(BRIDGE));
    return Assembly.install(policies, instrumentation);
  }

  static boolean isInstalled() {
    try {
      Class.forName(BRIDGE, false, null);
      return true;
    } catch (ClassNotFoundException expected) {
      return false;
    }
  }

  static @Nullable Revision read(Options options) {
    try {
      return Revision.read(new File(options.path), options.mode);
    } catch (InvalidPolicyException e) {
      options.problems.addAll(e.problems());
      return null;
    }
  }

  private static void giveUp(Options options) {
    List<String> problems = options.problems;
    for (String problem : problems) {
      Log.bare(problem);
    }
    if (!options.continuesOnError) {
      Log.flush();
      System.exit(BAD_INPUT);
    }
    Log.warn("the application starts unprotected, as -Dseawall.on-error=continue asks");
  }
}
