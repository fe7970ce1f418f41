package io.seawall.client.url;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What one step gives the application. The JDK reports an error status by throwing. */
final class Answer {
  /** Whether it is the response, and not a step on the way there. */
  final boolean isFinal;

  final @Nullable Object value;
  final @Nullable IOException thrown;

  Answer(boolean isFinal, @Nullable Object value, @Nullable IOException thrown) {
    this.isFinal = isFinal;
    this.value = value;
    this.thrown = thrown;
  }

  @Nullable Object get() throws IOException {
    if (thrown != null) {
      throw thrown;
    }
    return value;
  }
}
