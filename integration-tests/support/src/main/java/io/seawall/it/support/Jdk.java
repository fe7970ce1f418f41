package io.seawall.it.support;

import java.nio.file.Files;
import java.nio.file.Path;

/** A JDK to fork: the one that runs the tests, or the one that JDK8_HOME and its like name. */
public record Jdk(int version, Path home) {
  public static Jdk current() {
    return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
  }

  public static Jdk of(int version) {
    if (version == current().version()) {
      return current();
    }
    String variable = "JDK" + version + "_HOME";
    Jdk jdk = new Jdk(version, Path.of(System.getenv().getOrDefault(variable, "")));
    Prerequisites.require(
        Files.isExecutable(jdk.tool("java")),
        "JDK " + version,
        "install it (conda-forge has openjdk=" + version + ") and set " + variable);
    return jdk;
  }

  public Path tool(String name) {
    return home.resolve("bin").resolve(name);
  }
}
