package io.seawall.lifecycle;

import io.seawall.policy.Mode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flag's argument, the system properties and the environment variables that steer a start. */
final class Options {
  final List<String> problems = new ArrayList<>();
  final String path;
  final boolean continuesOnError;

  /** The lower of -Dseawall.mode and SEAWALL_MODE, so that either can switch the agent off. */
  Mode mode = Mode.ENFORCE;

  String modeSource = "";

  Options(@Nullable String argument) {
    path =
        firstGiven(argument, System.getProperty("seawall.policy"), System.getenv("SEAWALL_POLICY"));
    if (path.isEmpty()) {
      problems.add(
          "seawall: no policy file is named; write -javaagent:seawall-agent.jar=policies.yaml,"
              + " or set -Dseawall.policy or SEAWALL_POLICY");
    }
    lowerMode("-Dseawall.mode", firstGiven(System.getProperty("seawall.mode")));
    lowerMode("SEAWALL_MODE", firstGiven(System.getenv("SEAWALL_MODE")));
    String onError = firstGiven(System.getProperty("seawall.on-error"), "exit");
    continuesOnError = onError.equalsIgnoreCase("continue");
    if (!continuesOnError && !onError.equalsIgnoreCase("exit")) {
      problems.add("seawall: -Dseawall.on-error has an unknown value; write continue or exit");
    }
  }

  private void lowerMode(String source, String word) {
    for (Mode named : Mode.values()) {
      if (named.name().equalsIgnoreCase(word)) {
        if (named.compareTo(mode) < 0) {
          mode = named;
          modeSource = source;
        }
        return;
      }
    }
    if (!word.isEmpty()) {
      problems.add("seawall: " + source + " names no mode; write off, observe or enforce");
    }
  }

  private static String firstGiven(@Nullable String... values) {
    for (String value : values) {
      if (value != null && !value.trim().isEmpty()) {
        return value.trim();
      }
    }
    return "";
  }
}
