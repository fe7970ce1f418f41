package io.seawall.it.reach.redis;

import io.seawall.it.reach.App;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Tier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One version of a client on one JDK. */
record Subject(String jar, int jdk) {
  static final Path JARS = Path.of("target", "redis");

  private static final List<String> OLDEST = List.of("jedis-2.9.0", lettuce("5.0.5"));
  private static final List<String> NEWEST = List.of("jedis-8.0.2", lettuce("7.9.0"));
  private static final List<String> OTHERS =
      List.of(
          "jedis-2.5.2",
          "jedis-2.7.2",
          "jedis-3.10.0",
          "jedis-4.4.8",
          "jedis-5.2.0",
          "jedis-6.0.0",
          "jedis-7.5.3",
          lettuce("5.3.7"),
          lettuce("6.1.10"),
          lettuce("6.6.0"));

  /**
   * The oldest versions on the oldest JDK and the newest on the newest. {@code -Dmatrix=full} adds
   * the rest, and {@code -Dsubjects} narrows them by a regular expression.
   */
  static Stream<Subject> all() {
    int current = Jdk.current().version();
    Stream<Subject> subjects =
        Tier.isFull() ? Stream.concat(on(8, OLDEST), on(25, NEWEST)) : on(current, NEWEST);
    if ("full".equals(System.getProperty("matrix"))) {
      subjects =
          Stream.of(subjects, on(25, OLDEST), on(8, NEWEST), on(current, OTHERS))
              .flatMap(some -> some);
    }
    return subjects.filter(
        subject -> subject.toString().matches(System.getProperty("subjects", ".*")));
  }

  boolean isJedis() {
    return jar.startsWith("jedis");
  }

  /** The ways to use it that can run a transaction and a pipeline. */
  List<String> ways() {
    return isJedis() ? List.of("pool") : List.of("sync", "async");
  }

  Jvm jvm() throws IOException {
    boolean isOld = jar.matches("jedis-[23].*|lettuce-core-(5|6\\.1).*");
    return App.jvm(jdk)
        .withJars(JARS.resolve("clients").resolve(jar + ".jar"))
        .withJarsIn(JARS.resolve(isOld ? "old" : "new"));
  }

  @Override
  public String toString() {
    return jar + " on Java " + jdk;
  }

  private static Stream<Subject> on(int jdk, List<String> jars) {
    return jars.stream().map(jar -> new Subject(jar, jdk));
  }

  private static String lettuce(String version) {
    return "lettuce-core-" + version + ".RELEASE";
  }
}
