package io.seawall.client.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private final Silence silence = new Silence();

  @Test
  void eachReplacementDoublesTheWaitForTheNext() {
    assertThat(replacements(0, 100_000, 100, true))
        .containsExactly(1000L, 3000L, 7000L, 15_000L, 31_000L, 63_000L, 95_000L);
  }

  @Test
  void aConnectUnderWayGetsLonger() {
    assertThat(replacements(0, 150_000, 100, false)).containsExactly(5000L, 75_000L, 145_000L);
  }

  @Test
  void aConnectionThatWasSlowToComeGetsItsOwnTime() {
    assertThat(replacements(0, 4000, 100, false)).isEmpty();
    assertThat(replacements(4000, 6000, 100, true)).containsExactly(5000L);
  }

  @Test
  void rareCallsNeedThreeTimeouts() {
    assertThat(replacements(0, 360_000, 60_000, true)).containsExactly(120_000L, 300_000L);
  }

  @Test
  void anAnswerStartsItOver() {
    assertThat(replacements(0, 6000, 100, true)).hasSize(2);
    silence.heard();
    assertThat(replacements(6000, 8000, 100, true)).containsExactly(7000L);
  }

  private List<Long> replacements(long from, long until, long every, boolean connected) {
    return LongStream.iterate(from, millis -> millis < until, millis -> millis + every)
        .filter(millis -> silence.timedOut(MILLISECONDS.toNanos(millis), connected))
        .boxed()
        .toList();
  }
}
