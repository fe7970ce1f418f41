package io.seawall.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.seawall.instrument.weave.LoadedClasses;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Mode;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** What the attach command does inside the running JVM. Unlike a start, it never ends the JVM. */
public final class Attachment {
  /** The first line of the answer if the agent is now running. */
  public static final String DONE = "done";

  private Attachment() {}

  /** The argument names a file that holds the policy file's path, and then takes the answer. */
  public static void start(String argument, Instrumentation instrumentation) throws Exception {
    Path exchangeFile = Paths.get(argument);
    Options options = new Options(Files.readAllLines(exchangeFile, UTF_8).get(0));
    Files.write(exchangeFile, attach(options, instrumentation), UTF_8, WRITE, TRUNCATE_EXISTING);
  }

  private static List<String> attach(Options options, Instrumentation instrumentation)
      throws Exception {
    if (Startup.isInstalled()) {
      options.problems.add("Seawall already runs in that JVM; edit its policy file instead");
    } else if (options.mode == Mode.OFF) {
      options.problems.add("that JVM was started with " + options.modeSource + " set to off");
    }
    Revision policies = options.problems.isEmpty() ? Startup.read(options) : null;
    if (policies == null) {
      return options.problems;
    }
    int classes =
        LoadedClasses.rewrite(Startup.install(policies, instrumentation), instrumentation);
    String summary = Startup.version() + ", " + options.path + ", " + policies.content.summary();
    Log.info("attached, " + summary);
    Log.flush();
    List<String> answer = new ArrayList<>();
    answer.add(DONE);
    answer.add(summary + "; " + classes + " loaded classes were examined again");
    answer.addAll(Log.allUnprotected());
    return answer;
  }
}
