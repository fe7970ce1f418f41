package io.seawall.policy.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReservedPackagesTest {
  @Test
  void everyPackageOfTheAgentIsReserved() {
    assertThat(new File("src/main/java/io/seawall").listFiles(File::isDirectory))
        .isNotEmpty()
        .allMatch(folder -> reaches("io.seawall." + folder.getName() + ".Any"));
  }

  @Test
  void everyPackageThatJavaSeExportsIsReserved() {
    assertThat(
            ModuleLayer.boot().modules().stream()
                .filter(module -> module.getName().startsWith("java."))
                .flatMap(module -> module.getPackages().stream().filter(module::isExported)))
        .isNotEmpty()
        .allMatch(name -> reaches(name + ".Any"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "javax.mail.Transport",
        "javax.jms.*",
        "javax.xml.ws.Dispatch",
        "com.sun.mail.**",
        "com.sun.jersey.api.client.Client",
        "javassist.**",
        "com.vendor.**",
        "Ledger",
        "*Client"
      })
  void aLibraryIsNot(String type) {
    assertThat(reaches(type)).isFalse();
  }

  private static boolean reaches(String type) {
    return new CallPattern(type + "#any").reachesTheJdkOrTheAgent();
  }
}
