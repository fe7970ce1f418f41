package io.seawall.policy.destination;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The {@code name=value} pairs that end a JDBC URL. Names are in lower case. */
final class UrlProperties {
  /** As written, without the character that opens them. */
  final String text;

  private final Map<String, String> values = new HashMap<>();

  /**
   * @param quotes what may open a value that holds separators; in it, a closing one is doubled
   */
  UrlProperties(String text, char separator, String quotes) {
    this.text = text;
    int name = 0;
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '=') {
        at = readValue(text.substring(name, at), at + 1, separator, quotes);
      }
      at++;
      name = c == '=' || c == separator ? at : name;
    }
  }

  /** Reads {@code ?a=1&b=2} or {@code ;a=1;b=2}. */
  static UrlProperties of(String tail) {
    return tail.startsWith("?")
        ? new UrlProperties(tail.substring(1), '&', "")
        : new UrlProperties(tail.isEmpty() ? "" : tail.substring(1), ';', "{\"'");
  }

  /** The value of the first of these names that is there, or an empty string. */
  String get(String... names) {
    for (String name : names) {
      String value = values.get(name);
      if (value != null) {
        return value;
      }
    }
    return "";
  }

  Set<String> names() {
    return values.keySet();
  }

  /** Gives the index of the separator that follows the value. */
  private int readValue(String name, int from, char separator, String quotes) {
    int start = from;
    while (text.startsWith(" ", start)) {
      start++;
    }
    boolean quoted = start < text.length() && quotes.indexOf(text.charAt(start)) >= 0;
    int end = quoted ? closing(start) : next(separator, start);
    values.put(
        name.trim().toLowerCase(Locale.ROOT),
        text.substring(quoted ? start + 1 : start, end).trim());
    return next(separator, end);
  }

  private int closing(int opening) {
    char quote = text.charAt(opening) == '{' ? '}' : text.charAt(opening);
    int end = next(quote, opening + 1);
    while (end + 1 < text.length() && text.charAt(end + 1) == quote) {
      end = next(quote, end + 2);
    }
    return end;
  }

  private int next(char wanted, int from) {
    int index = text.indexOf(wanted, from);
    return index < 0 ? text.length() : index;
  }
}
