package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The fleet, the outputs and the inbound policies of a valid file, as lines of YAML that stand
 * alone. Values keep their spelling and their variables, so the lines hold nothing from the
 * environment. They hold no password either.
 */
public final class AsWritten {
  private static final List<String> OUTPUTS =
      Arrays.asList("fleet", "report", "metrics", "status-page", "jmx", "log");

  private final List<String> lines = new ArrayList<>();

  /** Aliases can make the lines longer than any file, and then none are kept. */
  private int charactersLeft = PolicyReader.LARGEST_FILE;

  AsWritten() {}

  void addInbound(Setting policy) {
    if (lines.isEmpty()) {
      addLine("inbound:");
    }
    int first = lines.size();
    addChildren("    ", policy);
    if (charactersLeft >= 0) {
      lines.set(first, "  - " + lines.get(first).trim());
    }
  }

  List<String> withOutputsOf(Setting file) {
    int inbound = lines.size();
    for (String name : OUTPUTS) {
      Setting output = file.find(name);
      if (output != null) {
        add("", output);
      }
    }
    Collections.rotate(lines, -inbound);
    return charactersLeft >= 0 ? lines : Collections.<String>emptyList();
  }

  /** Whether lines from elsewhere are such lines, as far as that shows without their variables. */
  public static boolean isSound(List<String> lines) {
    for (String line : lines) {
      String key = line.substring(0, Math.max(0, line.indexOf(':')));
      if (!line.startsWith("  ") && !OUTPUTS.contains(key) && !key.equals("inbound")) {
        return false;
      }
    }
    String text = "version: 1\n" + String.join("\n", lines) + "\npolicies: []\n";
    try {
      if (text.contains("${")) {
        Document.compose(text, new Findings(""));
      } else {
        PolicyReader.parse(text);
      }
      return true;
    } catch (InvalidPolicyException damaged) {
      return false;
    }
  }

  private void add(String indent, Setting setting) {
    if (charactersLeft < 0) {
      return;
    }
    String key = indent + setting.key.name + ":";
    if (setting.node instanceof ScalarNode) {
      addLine(key + " " + value(setting.key, setting.node));
    } else if (setting.node instanceof SequenceNode) {
      addLine(setting.values.isEmpty() ? key + " []" : key);
      Set<String> texts = new HashSet<>();
      for (Node item : ((SequenceNode) setting.node).getValue()) {
        if (charactersLeft >= 0 && texts.add(((ScalarNode) item).getValue())) {
          addLine(indent + "  - " + value(setting.key, item));
        }
      }
    } else {
      int at = lines.size();
      addLine(key);
      addChildren(indent + "  ", setting);
      lines.set(at, at + 1 == lines.size() ? key + " {}" : key);
    }
  }

  private void addLine(String line) {
    lines.add(line);
    charactersLeft -= line.length() + 1;
  }

  private void addChildren(String indent, Setting parent) {
    for (Key key : parent.key.children) {
      Setting child = parent.find(key.name);
      if (child != null) {
        add(indent, child);
      }
    }
  }

  private static String value(Key key, Node node) {
    ScalarNode scalar = (ScalarNode) node;
    String text = scalar.getValue();
    if (key.kind.mayHoldPassword()) {
      return CanonicalText.quoted(
          Logins.replace(text, key.kind == Kind.REDIS ? Logins.REDIS : Logins.SENTINEL));
    }
    // What stood bare between braces may need quotes on a line of its own.
    boolean bare =
        scalar.isPlain()
            && "-?:".indexOf(text.charAt(0)) < 0
            && !text.endsWith(":")
            && Text.printable(text).equals(text);
    return bare ? text : CanonicalText.quoted(text);
  }
}
