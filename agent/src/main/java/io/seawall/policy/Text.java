package io.seawall.policy;

/** Keeps users' text from forging log lines or driving a terminal. */
public final class Text {
  private Text() {}

  /** The text with each control, format or line-separator character replaced by {@code ?}. */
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
