package io.seawall.jvm.trace;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ErrandsTest {
  private final List<Runnable> waiting = new ArrayList<>();
  private final Errands errands = new Errands(waiting::add);
  private int waits;

  @Test
  void aFaultEndsTheWaitAndGoesNoFurther() {
    CountDownLatch done =
        errands.submit(
            () -> {
              throw new NoSuchMethodException();
            });
    waiting.forEach(Runnable::run);

    assertThat(requireNonNull(done).getCount()).isZero();
  }

  @Test
  void afterOneWaitInVainNobodyWaitsUntilThatErrandIsDone() {
    CountDownLatch stuck = neverInTime();
    errands.await(stuck);
    errands.await(neverInTime());
    assertThat(waits).isEqualTo(1);

    stuck.countDown();
    errands.await(neverInTime());
    assertThat(waits).isEqualTo(2);
  }

  @Test
  void aWaitKeepsAnInterrupt() {
    Thread.currentThread().interrupt();
    errands.await(new CountDownLatch(1));

    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void errandsBeyondTheCapAreDroppedUntilThereIsRoom() {
    for (int i = 0; i < Errands.MOST_WAITING; i++) {
      errands.submit(() -> {});
    }
    assertThat(errands.submit(() -> {})).isNull();

    waiting.get(0).run();
    assertThat(errands.submit(() -> {})).isNotNull();
  }

  private CountDownLatch neverInTime() {
    return new CountDownLatch(1) {
      @Override
      public boolean await(long timeout, TimeUnit unit) {
        waits++;
        return false;
      }
    };
  }
}
