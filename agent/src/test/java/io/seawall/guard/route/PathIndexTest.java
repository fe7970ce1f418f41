package io.seawall.guard.route;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PathIndexTest {
  @Test
  void aFullIndexStillLeadsEveryPathToItsPolicy() {
    PathIndex index = new PathIndex();
    for (int position = 0; position < 600; position++) {
      index.add(start(position), position);
    }
    for (int position = 0; position < 600; position++) {
      assertThat(index.next(start(position) + "/more", position)).isEqualTo(position);
    }
    assertThat(index.next("other", 0)).isEqualTo(PathIndex.NONE);
  }

  private static String start(int position) {
    return "/" + position + "/" + "x".repeat(300);
  }
}
