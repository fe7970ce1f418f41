package io.seawall.policy.yaml;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads single values: fills in the environment, and checks them against their key's kind. */
final class Scalars {
  private static final int LONGEST = 1000;
  private static final int LONGEST_BODY = 65_536;

  private final Findings findings;
  private final Map<String, String> environment;

  /** What aliases came to, by key and node, so that all their uses share one string. */
  private final Map<List<Object>, @Nullable String> texts = new HashMap<>();

  private final Map<List<Object>, @Nullable String> spellings = new HashMap<>();

  Scalars(Findings findings, Map<String, String> environment) {
    this.findings = findings;
    this.environment = environment;
  }

  /** The text with its variables filled in, or null after reporting why there is none. */
  @Nullable String text(Key key, ScalarNode node) {
    if (node.getAnchor() == null) {
      return filledIn(key, node);
    }
    List<Object> use = Arrays.<Object>asList(key, node);
    if (!texts.containsKey(use)) {
      texts.put(use, filledIn(key, node));
    }
    return texts.get(use);
  }

  private @Nullable String filledIn(Key key, ScalarNode node) {
    String written = node.getValue();
    int longest = key.kind == Kind.BODY ? LONGEST_BODY : LONGEST;
    if (written.length() > longest) {
      return refuse(
          node,
          "the value of " + key.name + " is longer than " + longest + " characters",
          "shorten it");
    }
    if (written.indexOf('\ufffd') >= 0) {
      return refuse(node, "the value of " + key.name + " is not UTF-8", "save the file as UTF-8");
    }
    StringBuilder text = new StringBuilder();
    int at = 0;
    for (int start = written.indexOf("${"); start >= 0; start = written.indexOf("${", at)) {
      int end = written.indexOf('}', start);
      if (end < 0 || written.lastIndexOf("${", end) != start) {
        return refuse(
            node, "a variable is unclosed or inside another", "write ${NAME} or ${NAME:default}");
      }
      String value = variable(written.substring(start + 2, end), node);
      if (value == null) {
        return null;
      }
      text.append(written, at, start).append(value);
      at = end + 1;
    }
    text.append(written, at, written.length());
    if (key.kind == Kind.BODY) {
      return text.toString();
    }
    String filled = text.toString().replace('\u00a0', ' ').trim();
    return filled.isEmpty()
        ? refuse(node, key.name + " has no value", "give it one, or remove it")
        : filled;
  }

  /**
   * The canonical spelling of the text, or null after reporting that it is not of the key's kind.
   */
  @Nullable String canonical(Key key, ScalarNode node, String text) {
    if (node.getAnchor() == null) {
      return spelling(key, node, text);
    }
    List<Object> use = Arrays.<Object>asList(key, node);
    if (!spellings.containsKey(use)) {
      spellings.put(use, spelling(key, node, text));
    }
    return spellings.get(use);
  }

  private @Nullable String spelling(Key key, ScalarNode node, String text) {
    if (Kind.isNone(text) && key.shape == Key.Shape.LIST && node.isPlain()) {
      return refuse(
          node, "none is not a value of " + key.name, "remove it, or quote it if it is a name");
    }
    String canonical = key.kind.canonical(text);
    if (canonical != null) {
      return canonical;
    }
    boolean variable = node.getValue().contains("${");
    boolean echo = !variable && !key.kind.isText() && Findings.mayEcho(text);
    String value =
        echo ? "'" + text + "'" : variable ? "the value from the environment" : "this value";
    boolean several =
        key.shape == Key.Shape.LIST
            && !key.kind.mayHoldPassword()
            && text.indexOf(',') > 0
            && key.kind.canonical(text.substring(0, text.indexOf(',')).trim()) != null;
    return refuse(
        node,
        value + " is not valid for " + key.name,
        several
            ? "put several values in brackets, as in [a, b]"
            : Hints.forValue(key.kind, text, echo));
  }

  private @Nullable String variable(String reference, Node node) {
    int colon = reference.indexOf(':');
    String name = (colon < 0 ? reference : reference.substring(0, colon)).trim();
    String value = environment.get(name);
    if (value != null && !value.isEmpty()) {
      return value;
    }
    if (colon >= 0) {
      // The shell's ${NAME:-default} means the same.
      return reference.substring(colon + (reference.startsWith(":-", colon) ? 2 : 1));
    }
    String shown = Findings.mayEcho(name) ? name : "NAME";
    return refuse(
        node,
        "the environment variable " + shown + " is not set",
        "set it, or give a default as in ${" + shown + ":default}");
  }

  private @Nullable String refuse(Node node, String what, String mend) {
    findings.error(node, what, mend);
    return null;
  }
}
