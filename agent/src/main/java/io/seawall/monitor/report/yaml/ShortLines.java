package io.seawall.monitor.report.yaml;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Fails at a line that no report has. SnakeYAML takes quadratic time over one token. */
final class ShortLines extends FilterReader {
  private static final int TOO_LONG = 20_000;

  private int length;

  ShortLines(Reader text) {
    super(text);
  }

  @Override
  public int read(char[] buffer, int offset, int most) throws IOException {
    int count = super.read(buffer, offset, most);
    for (int i = offset; i < offset + count; i++) {
      length = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : length + 1;
      if (length == TOO_LONG) {
        throw new IOException("a line is too long");
      }
    }
    return count;
  }
}
