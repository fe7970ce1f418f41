package io.seawall.jvm.log;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutboxTest {
  private final List<Runnable> waiting = new ArrayList<>();
  private final List<String> written = new ArrayList<>();
  private final Outbox outbox = new Outbox(waiting::add);

  @Test
  void linesBeyondTheCapAreDroppedAndCountedAfterTheOthers() {
    for (int i = 0; i < Outbox.MOST_WAITING + 7; i++) {
      outbox.add(Line.warning("line " + i), this::write, 0);
    }
    assertThat(written).isEmpty();
    waiting.forEach(Runnable::run);

    assertThat(written)
        .hasSize(Outbox.MOST_WAITING + 1)
        .startsWith("line 0", "line 1")
        .endsWith("line 999", "7 lines were dropped, since the log was blocked");
  }

  @Test
  void aFlushWaitsForTheWriterButNotForEverAndKeepsAnInterrupt() {
    outbox.add(Line.warning("last"), this::write, 0);
    outbox.flush(MILLISECONDS.toNanos(10));
    assertThat(written).isEmpty();

    new Thread(waiting.get(0)).start();
    Thread.currentThread().interrupt();
    outbox.flush(MINUTES.toNanos(1));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(written).containsExactly("last");
  }

  @Test
  void aHeldLineWaitsForItsTimeOrAFlush() throws InterruptedException {
    outbox.add(Line.warning("soon"), this::write, MILLISECONDS.toNanos(1));
    outbox.add(Line.warning("held"), this::write, MINUTES.toNanos(10));
    waiting.get(0).run();
    Thread writer = new Thread(waiting.get(1));
    writer.start();
    while (writer.isAlive() && writer.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThat(written).containsExactly("soon");

    outbox.flush(MINUTES.toNanos(1));
    assertThat(written).containsExactly("soon", "held");
  }

  @Test
  @Timeout(60)
  void aLineThatIsNotHeldReleasesThoseBeforeIt() {
    outbox.add(Line.warning("held"), this::write, MINUTES.toNanos(10));
    outbox.add(Line.warning("fault"), this::write, 0);
    waiting.forEach(Runnable::run);

    assertThat(written).containsExactly("held", "fault");
  }

  private void write(Line line) {
    written.add(line.text);
  }
}
