package io.seawall.client.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RetryAfterTest {
  private static final long NOW = Instant.parse("2026-11-06T08:49:00Z").toEpochMilli();

  private static Duration pause(String... values) {
    return Duration.ofNanos(RetryAfter.nanos(List.of(values), NOW));
  }

  @ParameterizedTest
  @CsvSource({"2, 2", "0, 0", "' 7 ', 7", "1.5, 2", "299.997, 300", "'0,120', 120", "'3, 1', 3"})
  void secondsAreRoundedUp(String value, int seconds) {
    assertThat(pause(value)).hasSeconds(seconds);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Fri, 06 Nov 2026 08:49:37 GMT",
        "Friday, 06-Nov-26 08:49:37 GMT",
        "Fri Nov  6 08:49:37 2026",
        "Mon, 6 nov 2026 08:49:37 UTC",
        "Fri, 06 Nov 2026 09:49:37 +0100",
        "Fri, 06 Nov 2026 08:49:10 GMT, Fri, 06 Nov 2026 08:49:37 GMT",
        "5, Fri, 06 Nov 2026 08:49:37 GMT"
      })
  void aDateIsReadInEachOfItsForms(String value) {
    assertThat(pause(value)).hasSeconds(37);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ",",
        "-1",
        "soon",
        "NaN",
        "Fri, 06 Nov 2026 08:48:59 GMT",
        "Sunday, 06-Nov-94 08:49:37 GMT",
        "Fri, 06 Abc 2026 08:49:37 GMT",
        "Fri, 06 Nov 2026 99:49:37 GMT"
      })
  void thePastAndNonsenseAskForNoPause(String value) {
    assertThat(pause(value)).isZero();
  }

  @Test
  void theLongestOfSeveralHeadersCounts() {
    assertThat(pause("1", "60", "soon")).hasSeconds(60);
    assertThat(pause()).isZero();
  }

  @Test
  void aHugeValueDoesNotOverflow() {
    for (String value : List.of("9".repeat(30), "9".repeat(400), "31 Dec 9999 23:59:59 GMT")) {
      assertThat(pause(value)).hasNanos(Long.MAX_VALUE);
    }
  }

  @Test
  void aDamagedValueNeverThrowsOrGivesANegativePause() {
    Random random = new Random(1);
    String alphabet = "0123456789 ,.:+-eN";
    for (int round = 0; round < 5000; round++) {
      char[] value = "Fri, 06 Nov 2026 09:49:37 +0100, 12.5".toCharArray();
      for (int i = 0; i < 3; i++) {
        value[random.nextInt(value.length)] = alphabet.charAt(random.nextInt(alphabet.length()));
      }
      assertThat(pause(new String(value))).isGreaterThanOrEqualTo(Duration.ZERO);
    }
  }
}
