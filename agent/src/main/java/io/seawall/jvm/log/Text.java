package io.seawall.jvm.log;

import java.util.List;

/** Checks text, and prepares it for messages. */
public final class Text {
  private static final int LONGEST_THREAD_NAME = 80;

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
   * A thread's name as it may be shown. Clients and servers append the URL, request or statement at
   * hand, so it is cut at the first word that could begin one, and {@code ...} marks the cut.
   */
  public static String threadName(String name) {
    int end = name.startsWith("I/O ") ? "I/O ".length() : 0;
    while (end < Math.min(name.length(), LONGEST_THREAD_NAME)
        && "/\\?=@&;:'\"`{(".indexOf(name.charAt(end)) < 0
        && !startsStatement(name, end)) {
      end++;
    }
    if (end == name.length()) {
      return printable(name);
    }
    // What stands before these may be a password or a token.
    boolean endsASecret = "@=".indexOf(name.charAt(end)) >= 0;
    return printable(name.substring(0, endsASecret ? name.lastIndexOf(' ', end) + 1 : end)) + "...";
  }

  private static boolean startsStatement(String text, int at) {
    for (String verb :
        new String[] {
          "select ", "insert ", "update ", "delete ", "merge ", "call ", "bearer ", "basic "
        }) {
      if (text.regionMatches(true, at, verb, 0, verb.length())) {
        return at == 0 || !Character.isLetter(text.charAt(at - 1));
      }
    }
    return false;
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
