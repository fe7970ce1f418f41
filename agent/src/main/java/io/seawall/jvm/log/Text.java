package io.seawall.jvm.log;

import java.util.List;

/** Checks text, and prepares it for messages. */
public final class Text {
  private Text() {}

  /** Such as {@code a, b or c}. */
  public static String oneOf(List<String> choices) {
    int last = choices.size() - 1;
    return (last == 0 ? "" : String.join(", ", choices.subList(0, last)) + " or ")
        + choices.get(last);
  }

  /** Whether it has nothing but letters, digits and this punctuation. */
  public static boolean isMadeOf(String text, String punctuation) {
    for (int i = 0; i < text.length(); i++) {
      if (!Character.isLetterOrDigit(text.charAt(i)) && punctuation.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * The text with each control, format or line-separator character replaced by {@code ?}, so that
   * it can neither forge a log line nor drive a terminal.
   */
  public static String printable(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      int type = Character.getType(chars[i]);
      // Emoji and Persian words need the zero-width joiner and non-joiner.
      boolean joiner = chars[i] == 0x200c || chars[i] == 0x200d;
      if (type == Character.CONTROL
          || (type == Character.FORMAT && !joiner)
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        chars[i] = '?';
      }
    }
    return new String(chars);
  }
}
