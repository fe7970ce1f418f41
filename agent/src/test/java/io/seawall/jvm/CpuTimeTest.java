package io.seawall.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class CpuTimeTest {
  private static long byTheJdk() {
    long nanos = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    return nanos / Runtime.getRuntime().availableProcessors();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itAgreesWithTheJdk() {
    long before = byTheJdk();
    assertThat(new CpuTime().getAsLong()).isPositive().isBetween(before, byTheJdk());
  }
}
