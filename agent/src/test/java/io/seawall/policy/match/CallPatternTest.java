package io.seawall.policy.match;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CallPatternTest {
  @Test
  void whatCglibGeneratesIsNoNestedClass() {
    CallPattern pattern = new CallPattern("com.acme.Ledger#*");
    assertThat(pattern.coversType("com.acme.Ledger$Entry")).isTrue();
    assertThat(pattern.coversType("com.acme.Ledger$$SpringCGLIB$$0")).isFalse();
    assertThat(pattern.coversType("com.acme.Ledger$$FastClassBySpringCGLIB$$20cfe6a7")).isFalse();
    assertThat(pattern.coversType("com.acme.Ledger$$EnhancerByCGLIB$$20cfe6a7")).isFalse();
  }
}
