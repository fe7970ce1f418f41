package io.seawall.client.jdk;

import io.seawall.client.http.BodyRead;
import io.seawall.client.http.HttpAttempt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The body of {@code ofLines}. Fetching a line counts as a wait; handling it does not. */
final class TimedLines extends Spliterators.AbstractSpliterator<Object> {
  private final Iterator<?> lines;
  private final HttpAttempt<?> owner;

  private TimedLines(Iterator<?> lines, HttpAttempt<?> owner) {
    super(Long.MAX_VALUE, ORDERED);
    this.lines = lines;
    this.owner = owner;
  }

  static Stream<Object> of(Stream<?> lines, HttpAttempt<?> owner) {
    return StreamSupport.stream(() -> new TimedLines(lines.iterator(), owner), ORDERED, false)
        .onClose(lines::close);
  }

  @Override
  public boolean tryAdvance(Consumer<? super Object> action) {
    try {
      if (BodyRead.timed(owner, this::fetch) < 0) {
        return false;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    action.accept(lines.next());
    return true;
  }

  private long fetch() throws IOException {
    try {
      return lines.hasNext() ? 1 : -1;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
