package io.seawall.policy.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class GlobTest {
  private final Random random = new Random(1);

  @Test
  void pathsAgreeWithARegularExpression() {
    int matched = 0;
    for (int i = 0; i < 5_000; i++) {
      String pattern = text(7, "a", "b", "/", "/", "*", "**").replaceAll("\\*{3,}", "**");
      boolean subtree = pattern.endsWith("/**");
      Pattern expected =
          Pattern.compile(
              subtree
                  ? regex(pattern.substring(0, pattern.length() - 3)) + "(/.*)?"
                  : regex(pattern));
      for (int j = 0; j < 20; j++) {
        String path = text(8, "a", "b", "/");
        boolean matches = Glob.PATH.matches(pattern, path);
        assertEquals(expected.matcher(path).matches(), matches, pattern + " on " + path);
        matched += matches ? 1 : 0;
      }
    }
    assertThat(matched).isGreaterThan(5_000);
  }

  @Test
  void classNamesAgreeWithARegularExpression() {
    for (int i = 0; i < 30_000; i++) {
      String pattern = text(5, "a", "/", "$", "*", "**").replaceAll("\\*{3,}", "**");
      String name = text(7, "a", "/", "$");
      assertEquals(
          name.matches(regex(pattern).replace("$", "\\$") + "(\\$.*)?"),
          Glob.CLASS.matches(pattern.replace('/', '.'), name.replace('/', '.')),
          pattern + " on " + name);
    }
  }

  @Test
  void namesAgreeWithARegularExpression() {
    for (int i = 0; i < 30_000; i++) {
      String pattern = text(6, "a", "B", ".", "*");
      String host = text(7, "A", "b", ".");
      assertEquals(
          host.matches("(?i)" + pattern.replace(".", "\\.").replace("*", ".*")),
          Glob.NAME.matches(pattern, host),
          pattern + " on " + host);
    }
  }

  @Test
  void manyWildcardsDoNotBacktrackExponentially() {
    String pattern = "/" + "**a*a".repeat(30) + "b";
    assertTimeoutPreemptively(
        Duration.ofSeconds(20),
        () -> assertThat(Glob.PATH.matches(pattern, "/" + "a".repeat(500))).isFalse());
  }

  private static String regex(String pattern) {
    return pattern
        .replaceAll("(?<=^|/)\\*\\*/", "S")
        .replace("**", "D")
        .replace("*", "[^/]*")
        .replace("D", ".*")
        .replace("S", "(.*/)?");
  }

  private String text(int longest, String... pieces) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(longest + 1); i > 0; i--) {
      text.append(pieces[random.nextInt(pieces.length)]);
    }
    return text.toString();
  }
}
