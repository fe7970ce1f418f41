package io.seawall.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Contract;
import io.seawall.it.support.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@Contract
class JarIT {
  /** The name in the notice of each library, by where its classes are. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "core/net/bytebuddy/agent/",
          "Byte Buddy",
          "core/net/bytebuddy/jar/asm/",
          "ASM",
          "core/org/yaml/snakeyaml/",
          "SnakeYAML",
          "core/picocli/",
          "picocli",
          "core/org/HdrHistogram/",
          "HdrHistogram",
          "core/io/prometheus/",
          "Prometheus",
          "core/io/seawall/fleet/jedis/",
          "Jedis");

  @Test
  void theClassPathGainsOnlyTheLauncher() throws IOException {
    assertThat(names())
        .contains("io/seawall/launch/Launcher.class")
        .allMatch(
            name ->
                name.matches(
                        "io/seawall/launch/[\\w$]+\\.class|META-INF/(MANIFEST\\.MF|NOTICE|licenses/.*)")
                    || (name.startsWith("core/") && !name.endsWith(".class")));
  }

  @Test
  void everyBundledLibraryHasItsNoticeAndLicence() throws IOException {
    String notice = new String(bytes("META-INF/NOTICE"), StandardCharsets.UTF_8);
    assertThat(notice).contains(LIBRARIES.values());
    assertThat(names())
        .filteredOn(
            name ->
                name.endsWith(".classdata")
                    && !name.matches("core/(io/seawall/(?!fleet/jedis/)|java/lang/Seawall).*"))
        .isNotEmpty()
        .allMatch(name -> LIBRARIES.keySet().stream().anyMatch(name::startsWith));
    assertThat(
            Pattern.compile("licenses/\\S+txt")
                .matcher(notice)
                .results()
                .map(found -> "META-INF/" + found.group()))
        .hasSize(LIBRARIES.size())
        .isSubsetOf(names());
  }

  @Test
  void allButWhatNeedsJava11IsCompiledForJava8() throws IOException {
    try (JarFile jar = new JarFile(Jvm.AGENT_JAR.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches(".*\\.class(data)?")) {
          int major = jar.getInputStream(entry).readNBytes(8)[7];
          assertThat(major)
              .as(entry.getName())
              .isLessThanOrEqualTo(
                  entry.getName().matches("core/io/seawall/(client/jdk/|jvm/StackWalk).*")
                      ? 55
                      : 52);
        }
      }
    }
  }

  private static List<String> names() throws IOException {
    try (JarFile jar = new JarFile(Jvm.AGENT_JAR.toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
    }
  }

  private static byte[] bytes(String name) throws IOException {
    try (JarFile jar = new JarFile(Jvm.AGENT_JAR.toFile())) {
      return jar.getInputStream(jar.getEntry(name)).readAllBytes();
    }
  }
}
