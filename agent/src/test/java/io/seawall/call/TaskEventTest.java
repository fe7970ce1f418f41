package io.seawall.call;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class TaskEventTest {
  @Test
  void futuresThatHaveRunLeaveRoomForFurtherOnes() {
    Deadline deadline = new Deadline(0, 1, 1);
    ThreadContext thread = ThreadContext.current();
    Deadline outer = thread.swapDeadline(deadline);
    List<FutureTask<String>> followed = new ArrayList<>();
    int count = 2 * TaskDeadlines.BUCKETS * TaskDeadlines.MOST_IN_A_BUCKET;
    try {
      for (int i = 0; i < count; i++) {
        FutureTask<String> task = new FutureTask<>(() -> "done");
        TaskEvent.report(task, TaskEvent.MADE.code());
        TaskEvent.report(task, TaskEvent.BEGINS.code());
        if (thread.deadline() != null) {
          followed.add(task);
        }
        TaskEvent.report(null, TaskEvent.ENDS.code());
      }
    } finally {
      thread.swapDeadline(outer);
      deadline.abandoned();
    }
    assertThat(followed.size()).isEqualTo(count);
  }
}
