package io.seawall.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.host.Verifier;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Takes 200 jars, or -Djars=N, from those that the build has fetched. Clients and their users come
 * first.
 */
final class RealJarsIT {
  private static final int JARS = Integer.getInteger("jars", 200);
  private static final Pattern LIKELY =
      Pattern.compile(
          "sql|jdbc|http|hibernate|mybatis|h2|Hikari|dbcp|retrofit|feign|flyway|p6spy|servlet|spring-web|tomcat");

  @Test
  void rewritingAddsNoVerificationErrorAndChangesNoMember() throws Exception {
    String[] jars;
    try (Stream<Path> files = Files.walk(Path.of(System.getProperty("repository")))) {
      jars =
          files
              .filter(
                  file ->
                      file.toString().matches(".*(?<!-sources|-javadoc)\\.jar")
                          && !file.toString().contains("seawall"))
              .sorted(
                  Comparator.comparing(
                          (Path jar) -> !LIKELY.matcher(jar.getFileName().toString()).find())
                      .thenComparingLong(jar -> Math.abs(jar.toFile().length() - 200_000)))
              .limit(JARS)
              .map(Path::toString)
              .toArray(String[]::new);
    }
    assertThat(jars).hasSize(JARS);
    try (RunningJvm alone = Jvm.of(Verifier.class).args(jars).start();
        RunningJvm rewritten = Jvm.of(Verifier.class).args(jars).policy(Probes.TIMEOUT).start()) {
      List<String> expected = alone.awaitExit().stdout();
      RunningJvm.Exit exit = rewritten.awaitExit();
      assertThat(exit.status()).as(exit.stderr()).isZero();
      assertThat(exit.stderr()).doesNotContain("cannot rewrite");
      assertThat(exit.stdout().size()).isEqualTo(expected.size());
      assertThat(
              IntStream.range(0, expected.size())
                  .filter(i -> !expected.get(i).equals(exit.stdout().get(i)))
                  .mapToObj(exit.stdout()::get))
          .isEmpty();
      long linked = expected.stream().filter(line -> line.contains(" members ")).count();
      System.out.println(
          linked
              + " of "
              + expected.size()
              + " classes in "
              + JARS
              + " jars link, with and without the agent");
      assertThat(linked).isGreaterThan(expected.size() / 2);
    }
  }
}
