package io.seawall.policy.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Constant;

/**
 * Gives the scanner a whole text at once. SnakeYAML 2.7's own reader copies a token again for each
 * 1,024 characters of it, which takes seconds for one long comment.
 */
final class CodePoints extends StreamReader {
  private final int[] text;
  private int index;
  private int documentStart;
  private int line;
  private int column;

  CodePoints(String whole) {
    super("");
    text = new int[whole.codePointCount(0, whole.length())];
    for (int i = 0, at = 0; i < text.length; at += Character.charCount(text[i++])) {
      text[i] = whole.codePointAt(at);
    }
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return index + ahead < text.length ? text[index + ahead] : 0;
  }

  @Override
  public String prefix(int length) {
    return new String(text, index, Math.min(length, text.length - index));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    index = Math.min(index + length, text.length);
    column += length;
    return prefix;
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(index + length, text.length); index < end; ) {
      int passed = text[index++];
      if (Constant.LINEBR.has(passed) || (passed == '\r' && peek() != '\n' && peek() != 0)) {
        line++;
        column = 0;
      } else if (passed != '\ufeff') {
        column++;
      }
    }
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, text, index);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getDocumentIndex() {
    return index - documentStart;
  }

  @Override
  public void resetDocumentIndex() {
    documentStart = index;
  }
}
