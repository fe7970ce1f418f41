package io.seawall.it.reach;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.rig.Outcome;
import java.util.List;

/**
 * How a job ended.
 *
 * @param types the class of its exception and those above it, or nothing
 * @param text what it returned, or its exception with the causes
 */
public record Answer(long millis, boolean interrupted, List<String> types, String text)
    implements Outcome {
  @Override
  public boolean failed() {
    return !types.isEmpty();
  }

  @Override
  public boolean threw(Class<?> type) {
    return types.contains(type.getName());
  }

  /** Asserts that it succeeded, and gives what it returned. */
  public String value() {
    assertThat(succeeded() && !interrupted).as("success of %s", this).isTrue();
    return text;
  }

  /** Asserts that it failed with this type and these words, and left no interrupt behind. */
  public Answer failedWith(Class<?> type, String... words) {
    assertThat(threw(type) && !interrupted).as("%s from %s", type, this).isTrue();
    assertThat(words).allSatisfy(word -> assertThat(text).contains(word));
    return this;
  }
}
