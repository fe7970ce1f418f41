package io.seawall.jvm.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrandsTest {
  private final List<Runnable> waiting = new ArrayList<>();
  private final Errands errands = new Errands(waiting::add);

  @Test
  void aFaultGoesNoFurther() {
    Errands.Errand broken =
        () -> {
          throw new NoSuchMethodError();
        };

    assertThatNoException().isThrownBy(() -> Errands.run(broken));
  }

  @Test
  void errandsBeyondTheCapAreDroppedUntilThereIsRoom() {
    for (int i = 0; i <= Errands.MOST_WAITING; i++) {
      errands.submit(() -> {});
    }
    assertThat(waiting).hasSize(Errands.MOST_WAITING);

    waiting.get(0).run();
    errands.submit(() -> {});
    assertThat(waiting).hasSize(Errands.MOST_WAITING + 1);
  }
}
