package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.policy.Mode;
import io.seawall.policy.PolicyText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Settings as YAML in one spelling, so that equivalent files give the same text. It keeps nothing
 * of the file but the values.
 */
public final class CanonicalText extends PolicyText {
  private static final List<CanonicalText> NO_KEYS = Collections.emptyList();

  private final Key key;
  private final List<String> values;

  /** Empty for a section that is off. */
  private final List<CanonicalText> children;

  /** Comments for the lines of a policy's sections. They count in equality. */
  private final Map<String, String> remarks;

  private CanonicalText(Key key, List<String> values, List<CanonicalText> children) {
    this(key, values, children, Collections.<String, String>emptyMap());
  }

  private CanonicalText(
      Key key, List<String> values, List<CanonicalText> children, Map<String, String> remarks) {
    this.remarks = remarks;
    this.key = key;
    this.values = values;
    this.children = children;
  }

  /** An item of {@code policies} or {@code inbound}, with a line for each section. */
  static CanonicalText policy(Setting policy, Mode mode, Map<String, String> remarks) {
    List<CanonicalText> lines = new ArrayList<>(policy.key.children.size());
    for (Key key : policy.key.children) {
      if (key.kind == Kind.MODE) {
        lines.add(new CanonicalText(key, Collections.singletonList(mode.word()), NO_KEYS));
      } else if (mode != Mode.OFF || key.kind == Kind.NAME || key.shape == Key.Shape.GROUP) {
        lines.add(of(policy.get(key.name)));
      }
    }
    return new CanonicalText(policy.key, policy.values, lines, remarks);
  }

  static CanonicalText of(Setting setting) {
    if (setting.canonicalText == null) {
      setting.canonicalText = new CanonicalText(setting.key, setting.values, childrenOf(setting));
    }
    return setting.canonicalText;
  }

  private static List<CanonicalText> childrenOf(Setting setting) {
    List<CanonicalText> children = new ArrayList<>(setting.key.children.size());
    boolean anyValue = false;
    for (Key child : setting.key.children) {
      anyValue |= setting.has(child.name);
      if (setting.has(child.name) || !child.builtIn.isEmpty()) {
        children.add(of(setting.get(child.name)));
      }
    }
    boolean off = setting.key.shape == Key.Shape.SECTION && !(setting.on && anyValue);
    return off || children.isEmpty() ? NO_KEYS : children;
  }

  boolean hasKeys() {
    return !children.isEmpty();
  }

  @Override
  public void printTo(PrintWriter out) {
    if (key.shape == Key.Shape.ITEMS) {
      printKeys(out, "  - ", "\n    ", "\n");
    } else if (key.shape == Key.Shape.PAIRS) {
      printValues(out, "{", ": ", "}");
    } else if (key.shape == Key.Shape.LIST) {
      printValues(out, "[", ", ", "]");
    } else if (key.isLeaf()) {
      printValues(out, values.isEmpty() ? "none" : "", "", "");
    } else if (key.shape == Key.Shape.SECTION && !hasKeys()) {
      out.print("off");
    } else {
      printKeys(out, "{", ", ", "}");
    }
  }

  private void printKeys(PrintWriter out, String start, String between, String end) {
    out.print(start);
    for (int i = 0; i < children.size(); i++) {
      out.print((i == 0 ? "" : between) + children.get(i).key.name + ": ");
      children.get(i).printTo(out);
      out.print(remarks.getOrDefault(children.get(i).key.name, ""));
    }
    out.print(end);
  }

  private void printValues(PrintWriter out, String start, String withinPair, String end) {
    out.print(start);
    for (int i = 0; i < values.size(); i++) {
      out.print(i == 0 ? "" : i % 2 == 1 ? withinPair : ", ");
      out.print(key.kind.isText() ? quoted(values.get(i)) : values.get(i));
    }
    out.print(end);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CanonicalText
        && key.name.equals(((CanonicalText) other).key.name)
        && values.equals(((CanonicalText) other).values)
        && remarks.equals(((CanonicalText) other).remarks)
        && children.equals(((CanonicalText) other).children);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key.name, values, children);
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
      if (literal) {
        text.append(c);
      } else {
        text.append(c == '\n' ? "\\n" : "\\u" + Integer.toHexString(0x10000 | c).substring(1));
      }
    }
    return text.append('"').toString();
  }
}
