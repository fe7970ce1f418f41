package io.seawall.jvm.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NoticesTest {
  private final Notices notices = new Notices();

  @Test
  void saysALineOnce() {
    assertThat(notices.add("short")).isEqualTo("short");
    assertThat(notices.add("short")).isNull();
    assertThat(notices.all()).containsExactly("short");
  }

  @Test
  void aFloodOfOneSortEndsWithARemarkAndSilencesNoOther() {
    List<String> said =
        IntStream.range(0, 5_000)
            .mapToObj(i -> notices.add("cannot rewrite com.acme.Proxy" + i))
            .filter(Objects::nonNull)
            .toList();
    assertThat(said).hasSize(Notices.MOST_OF_A_SORT).last().asString().endsWith("left out)");
    assertThat(notices.add("calls through Netty are not protected")).isNotNull();
  }
}
