package io.seawall.it.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.ledger.Habits;
import io.seawall.it.support.Drills;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import io.seawall.it.support.http.Tls;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stalled socket behaves as in a real stall. */
final class SocketsIT {
  private static final String PLAIN = "policies: [{name: all, timeout: 1s}]";
  private static final String WATCHED =
      "policies: [{name: all, match: {protocol: tcp}, timeout: 1m}]";

  @ParameterizedTest(name = "on Java {0}, beneath a tcp policy: {1}")
  @CsvSource({"8, false", "8, true", "11, true", "17, true", "21, false", "25, true"})
  void keepsOrderAndLetsTheClientTimeOutCloseAndInterrupt(int java, boolean watched)
      throws Exception {
    try (Sink sink = new Sink();
        RunningJvm habits = start(Jdk.of(java), watched ? WATCHED : PLAIN, sink)) {
      try (RunningJvm drill = Drills.begin(habits.pid(), sink.port(), "1m")) {
        act(habits, sink, java);
        assertThat(drill.stderr()).isEmpty();
      }

      assertThat(lines(habits, 7))
          .containsExactlyInAnyOrder(
              "pieces answered",
              "adaptor answered",
              "tls answered",
              "selector answered",
              "file answered",
              "half answered",
              "half-channel answered");
      Eventually.holds("all have arrived", () -> sink.intact.size() >= 10);
      assertThat(sink.intact)
          .containsExactlyInAnyOrder('c', 'l', 'p', 'a', 't', 's', 'f', 'h', 'g', 'o');
      assertThat(habits.stderr()).doesNotContain("internal fault");
    }
  }

  @Test
  void deliversWhatItHoldsAsTheJvmExits() throws Exception {
    try (Sink sink = new Sink();
        RunningJvm habits = start(Jdk.current(), PLAIN, sink);
        RunningJvm drill = Drills.begin(habits.pid(), sink.port(), "1m")) {
      act(habits, sink, Jdk.current().version());

      assertThat(habits.awaitExit().status()).isZero();

      Eventually.holds("they arrive", () -> sink.intact.containsAll(List.of('o', 'h', 'g')));
      Drills.verdictOf(drill).is(2, "has ended or stopped before the drill's verdict");
    }
  }

  private static RunningJvm start(Jdk jdk, String policy, Sink sink) throws Exception {
    RunningJvm habits =
        Jvm.of(Habits.class)
            .on(jdk)
            .policy(policy)
            .options(Tls.trustOptions())
            .args("" + sink.port())
            .start();
    assertThat(habits.readLine()).isEqualTo("ready");
    return habits;
  }

  /** These end within the stall, in which only an orderly close lets anything out. */
  private static void act(RunningJvm habits, Sink sink, int java) throws Exception {
    habits.send("");
    assertThat(lines(habits, 7))
        .containsExactlyInAnyOrder(
            java >= 21 ? "virtual SocketException" : "virtual NoSuchMethodException",
            "close done",
            "last-words done",
            "reset done",
            "timeout SocketTimeoutException",
            "closed SocketException",
            "interrupted ClosedByInterruptException");
    Eventually.holds("the closed ones arrive", () -> sink.begun.size() >= 2);
    Thread.sleep(1000);
    assertThat(sink.begun).containsExactlyInAnyOrder('c', 'l');
  }

  private static List<String> lines(RunningJvm jvm, int count) throws Exception {
    List<String> lines = new ArrayList<>();
    while (lines.size() < count) {
      lines.add(jvm.readLine());
    }
    return lines;
  }
}
