package io.seawall.it.compat;

import static io.seawall.it.compat.Probes.CLASSES;
import static io.seawall.it.compat.Probes.DRIVER;
import static io.seawall.it.compat.Probes.JARS;
import static io.seawall.it.compat.Probes.LIBRARIES;
import static io.seawall.it.compat.Probes.TIMEOUT;
import static io.seawall.it.compat.Probes.assertEachTimesOut;
import static io.seawall.it.compat.Probes.jvm;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.host.OsgiHost;
import com.example.host.PluginHost;
import com.example.probe.InAWar;
import com.example.probe.Probe;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.Tomcat;
import java.io.File;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of loading an application's classes. */
final class LoadersIT {
  private static final String[] ON_JAVA_8 = {"Url", "OkHttp", "Jdbc"};
  private static final String[] ALL = {"Url", "OkHttp", "Jdbc", "Jdk"};

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void theClassPathWithNoOtherFlagAndNoWarning(int jdk) throws Exception {
    RunningJvm.Exit exit =
        assertEachTimesOut(
            jvm(Probe.class).on(Jdk.of(jdk)).policy(TIMEOUT), jdk == 8 ? ON_JAVA_8 : ALL);
    assertThat(exit.stderr().lines()).allMatch(line -> line.matches("(INFO|WARN) seawall: .*"));
  }

  @Test
  void theModulePath() throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("module-info.java"),
            "module probe { requires java.sql; requires java.net.http; requires okhttp3; }");
    String libraries = DRIVER + File.pathSeparator + JARS.resolve("okhttp3");
    Path descriptor = directory.resolve("descriptor");
    tool("javac", "-p", libraries, "-d", descriptor.toString(), source.toString());
    Path jar =
        new Archive()
            .addTree("", CLASSES)
            .addTree("", descriptor)
            .writeTo(directory.resolve("probe.jar"));
    assertEachTimesOut(
        Jvm.of("-p", jar + File.pathSeparator + libraries, "-m", "probe/" + Probe.class.getName())
            .policy(TIMEOUT),
        ALL);
  }

  @Test
  void aRuntimeImageWithoutSqlOrTheHttpClient() throws Exception {
    Path image = directory.resolve("image");
    tool("jlink", "--add-modules", "java.instrument", "--output", image.toString());
    Path report = directory.resolve("report.yaml");
    RunningJvm.Exit exit =
        assertEachTimesOut(
            Jvm.of(Probe.class)
                .on(new Jdk(Jdk.current().version(), image))
                .policy("report: " + report + "\n" + TIMEOUT),
            "Url");
    assertThat(report).as(exit.stderr()).content().contains("timeouts: 1");
  }

  @Test
  void aSpringBoot2FatJarOnJava8() throws Exception {
    Archive archive =
        new Archive(
            "Main-Class: org.springframework.boot.loader.JarLauncher",
            "Start-Class: " + Probe.class.getName());
    try (FileSystem loader = FileSystems.newFileSystem(JARS.resolve("spring-boot-loader.jar"))) {
      archive.addTree("", loader.getPath("/"));
    }
    Path jar =
        archive
            .addProbe("BOOT-INF/classes/", "BOOT-INF/lib/")
            .writeTo(directory.resolve("boot.jar"));
    assertEachTimesOut(Jvm.of("-jar", jar.toString()).on(Jdk.of(8)).policy(TIMEOUT), ON_JAVA_8);
  }

  @Test
  void aWarInTomcat10() throws Exception {
    Path war =
        new Archive()
            .addProbe("WEB-INF/classes/", "WEB-INF/lib/")
            .add(
                "WEB-INF/web.xml",
                "<web-app><listener><listener-class>"
                    + InAWar.class.getName()
                    + "</listener-class></listener></web-app>")
            .writeTo(directory.resolve("probe.war"));
    try (FaultProxy server = FaultProxy.silentServer()) {
      RunningJvm.Exit exit =
          Tomcat.serving(war, JARS.resolve("tomcat"))
              .options("-Dprobe=" + server.port() + " " + String.join(" ", ALL))
              .policy(TIMEOUT)
              .run();
      assertThat(exit.stdout())
          .as(exit.stderr())
          .hasSameSizeAs(ALL)
          .allMatch(line -> line.contains("seawall: timeout"));
    }
  }

  @Test
  void anOsgiBundleInFelix() throws Exception {
    Path bundle =
        new Archive(
                "Bundle-ManifestVersion: 2",
                "Bundle-SymbolicName: probe",
                "Bundle-ClassPath: .,postgresql.jar,okhttp.jar,okio.jar",
                "DynamicImport-Package: javax.*")
            .addProbe("", "")
            .writeTo(directory.resolve("bundle.jar"));
    assertEachTimesOut(
        Jvm.of(OsgiHost.class)
            .withJarsOf(Felix.class)
            .options("-Dbundle=" + bundle)
            .policy(TIMEOUT),
        ALL);
  }

  @Test
  void jbossModules() throws Exception {
    Path module = Files.createDirectories(directory.resolve("probe/main"));
    StringBuilder roots = new StringBuilder();
    for (Path root : Stream.concat(Stream.of(CLASSES), LIBRARIES.stream()).toList()) {
      roots.append("<resource-root path='").append(root).append("'/>");
    }
    Files.writeString(
        module.resolve("module.xml"),
        "<module xmlns='urn:jboss:module:1.9' name='probe'><main-class name='%s'/><resources>%s</resources><dependencies><module name='java.se'/></dependencies></module>"
            .formatted(Probe.class.getName(), roots));
    assertEachTimesOut(
        Jvm.of(
                "-jar",
                JARS.resolve("jboss-modules.jar").toString(),
                "-mp",
                directory.toString(),
                "probe")
            .policy(TIMEOUT),
        ALL);
  }

  @Test
  void twoVersionsOfOkHttpInOneJvm() throws Exception {
    List<String> plugins = new ArrayList<>();
    for (String version : List.of("okhttp3", "okhttp4")) {
      try (Stream<Path> jars = Files.list(JARS.resolve(version))) {
        plugins.add(CLASSES + "," + jars.map(Path::toString).collect(joining(",")));
      }
    }
    assertThat(
            assertEachTimesOut(
                    Jvm.of(PluginHost.class)
                        .options("-Dplugins=" + String.join(";", plugins))
                        .policy(TIMEOUT),
                    "OkHttp")
                .stdout())
        .hasSize(2);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
