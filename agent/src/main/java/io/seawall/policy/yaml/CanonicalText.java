package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.policy.Mode;
import java.util.ArrayList;
import java.util.List;

/** Prints settings as YAML in one spelling, so that equivalent files give the same text. */
public final class CanonicalText {
  private CanonicalText() {}

  /** An item of {@code policies} or {@code inbound}, with a line for each section. */
  static String policy(Setting policy, Mode mode) {
    StringBuilder text = new StringBuilder();
    for (Key key : policy.key.children) {
      if (mode != Mode.OFF
          || key.kind == Kind.NAME
          || key.kind == Kind.MODE
          || key.shape == Key.Shape.GROUP) {
        String value = key.kind == Kind.MODE ? mode.word() : flow(policy.get(key.name));
        text.append(text.length() == 0 ? "  - " : "    ")
            .append(key.name)
            .append(": ")
            .append(value)
            .append('\n');
      }
    }
    return text.toString();
  }

  static String flow(Setting setting) {
    Key key = setting.key;
    List<String> parts = new ArrayList<>();
    if (key.shape == Key.Shape.PAIRS) {
      for (String pair : setting.values) {
        int colon = pair.indexOf(':');
        parts.add(quoted(pair.substring(0, colon)) + ": " + quoted(pair.substring(colon + 2)));
      }
      return "{" + String.join(", ", parts) + "}";
    }
    if (key.isLeaf()) {
      for (String value : setting.values) {
        parts.add(key.kind.isText() ? quoted(value) : value);
      }
      if (key.shape == Key.Shape.LIST) {
        return "[" + String.join(", ", parts) + "]";
      }
      return parts.isEmpty() ? "none" : parts.get(0);
    }
    boolean anyValue = false;
    for (Key child : key.children) {
      anyValue |= setting.has(child.name);
      if (setting.has(child.name) || !child.builtIn.isEmpty()) {
        parts.add(child.name + ": " + flow(setting.get(child.name)));
      }
    }
    boolean off = key.shape == Key.Shape.SECTION && !(setting.on && anyValue);
    return off ? "off" : "{" + String.join(", ", parts) + "}";
  }

  public static String quoted(String value) {
    if (!Text.printable(value).equals(value)) {
      return escaped(value);
    }
    boolean plain =
        !value.isEmpty()
            && Character.isLetter(value.charAt(0))
            && !Kind.isNone(value)
            && !value.equalsIgnoreCase("null")
            && Text.isMadeOf(value, "-._*");
    return plain ? value : "'" + value.replace("'", "''") + "'";
  }

  private static String escaped(String value) {
    StringBuilder text = new StringBuilder("\"");
    String printable = Text.printable(value);
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      boolean literal = c == printable.charAt(i) && c != '"' && c != '\\';
      text.append(
          literal ? String.valueOf(c) : c == '\n' ? "\\n" : String.format("\\u%04x", (int) c));
    }
    return text.append('"').toString();
  }
}
