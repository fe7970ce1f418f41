package io.seawall.policy.destination;

import org.jspecify.annotations.Nullable;

/** The cuts that all readers of JDBC URLs make. */
final class UrlText {
  private UrlText() {}

  /** The text up to the first of the delimiters, or all of it. */
  static String before(String text, String delimiters) {
    for (int i = 0; i < text.length(); i++) {
      if (delimiters.indexOf(text.charAt(i)) >= 0) {
        return text.substring(0, i);
      }
    }
    return text;
  }

  /** What follows the first of the delimiters, or nothing. */
  static String after(String text, String delimiters) {
    return text.substring(Math.min(before(text, delimiters).length() + 1, text.length()));
  }

  static boolean hasAny(String text, String characters) {
    return before(text, characters).length() < text.length();
  }

  /** The index of the colon that ends a scheme word, or -1 if no such word starts here. */
  static int wordEnd(String url, int start) {
    int at = start;
    while (at < url.length()
        && (Character.isLetterOrDigit(url.charAt(at)) || "+-._".indexOf(url.charAt(at)) >= 0)) {
      at++;
    }
    return at > start && url.startsWith(":", at) ? at : -1;
  }

  /** The name, or null if there is none or it looks like properties or credentials. */
  static @Nullable String databaseName(String text) {
    String name = text.trim();
    return name.isEmpty() || hasAny(name, "=@") ? null : name;
  }
}
