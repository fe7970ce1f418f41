package io.seawall.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.nio.file.Path;
import java.util.List;

/** What the tests of this module share. */
final class Probes {
  static final Path CLASSES = Path.of("target/classes").toAbsolutePath();
  static final Path JARS = Path.of("target/jars").toAbsolutePath();
  static final Path DRIVER = JARS.resolve("postgresql.jar");
  static final List<Path> LIBRARIES =
      List.of(DRIVER, JARS.resolve("okhttp3/okhttp.jar"), JARS.resolve("okhttp3/okio.jar"));
  static final String TIMEOUT = "policies: [{name: all, timeout: 400ms}]";

  private Probes() {}

  /** Runs a main class of this module, with the driver and OkHttp. */
  static Jvm jvm(Class<?> main) {
    return Jvm.of(main).withJars(LIBRARIES.toArray(Path[]::new));
  }

  /** Runs a probe that has the agent against a server that never answers. */
  static RunningJvm.Exit assertEachTimesOut(Jvm probe, String... ways) throws Exception {
    try (FaultProxy server = FaultProxy.silentServer()) {
      RunningJvm.Exit exit = probe.args("" + server.port()).args(ways).run();
      for (String way : ways) {
        assertThat(exit.stdout())
            .as(exit.stderr())
            .filteredOn(line -> line.startsWith(way + " "))
            .isNotEmpty()
            .allMatch(line -> line.contains("seawall: timeout"));
      }
      assertThat(exit.stderr())
          .doesNotContain("internal fault", "unprotected", "not protected", "cannot rewrite");
      return exit;
    }
  }
}
