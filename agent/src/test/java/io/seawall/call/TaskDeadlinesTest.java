package io.seawall.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Deadline;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TaskDeadlinesTest {
  private final TaskDeadlines deadlines = new TaskDeadlines();
  private final Deadline first = new Deadline(0, 1, 1);
  private final Deadline second = new Deadline(0, 2, 2);

  @Test
  void anObjectThatIsQueuedTwiceRunsOnceForEachRequestInOrder() {
    Object task = new Object();
    deadlines.add(task, first);
    deadlines.add(task, second);

    assertThat(deadlines.get(task)).isSameAs(first);
    assertThat(deadlines.remove(task)).isSameAs(first);
    assertThat(deadlines.remove(task)).isSameAs(second);
    assertThat(deadlines.remove(task)).isNull();
  }

  @Test
  void itIsBoundedAndTheEndOfARequestMakesRoom() {
    int room = TaskDeadlines.BUCKETS * TaskDeadlines.MOST_IN_A_BUCKET;
    List<Object> flood = Stream.generate(Object::new).limit(3L * room).toList();
    flood.forEach(task -> deadlines.add(task, first));
    assertThat(flood.stream().filter(task -> deadlines.get(task) != null).count())
        .isBetween(room * 99L / 100, (long) room);

    first.abandoned();
    deadlines.add(flood.get(0), second);
    assertThat(deadlines.get(flood.get(0))).isSameAs(second);
    assertThat(deadlines.get(flood.get(1))).isNull();
  }

  @Test
  void threadsThatRaceLoseNoEntry() {
    List<Object> tasks = Stream.generate(Object::new).limit(20_000).toList();
    tasks.parallelStream().forEach(task -> deadlines.add(task, first));

    assertThat(tasks.parallelStream().filter(task -> deadlines.remove(task) != null).count())
        .isEqualTo(tasks.size());
  }
}
