package io.seawall.policy.yaml;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Turns text into YAML nodes, which carry their positions. Every scalar stays text: the key decides
 * what {@code off} or {@code 010} means.
 */
final class Document {
  private static final int LONGEST_RUN = 100_000;

  private Document() {}

  static Node compose(String text, Findings findings) throws InvalidPolicyException {
    screen(text, findings);
    OddSpaces.noteMisplaced(text, findings);
    StreamReader reader = new CodePoints(text);
    Node root = null;
    try {
      Packer packer = new Packer(new ParserImpl(reader, new LoaderOptions()), findings);
      for (Node next = packer.nextDocument(); next != null; next = packer.nextDocument()) {
        if (isBlank(next)) {
          continue;
        }
        if (root != null) {
          throw findings.fatal(
              Findings.line(next),
              1,
              "a second YAML document begins here",
              "remove the --- and keep one list of policies");
        }
        root = next;
      }
    } catch (MarkedYAMLException e) {
      throw SyntaxErrors.explain(e, text, findings);
    } catch (IllegalArgumentException | YAMLException e) {
      // SnakeYAML 2.7 lets this out for an escape beyond the range of an int.
      throw findings.fatal(
          reader.getLine() + 1,
          reader.getColumn() + 1,
          "this escape is not a character",
          "use single quotes around text with a backslash");
    }
    if (root == null) {
      throw findings.fatal(
          1,
          1,
          "the file is empty",
          "start it with policies: and one policy, such as - {name: all, timeout: 5s}");
    }
    return root;
  }

  static boolean isBlank(Node node) {
    if (!(node instanceof ScalarNode)) {
      return false;
    }
    ScalarNode scalar = (ScalarNode) node;
    String text = scalar.getValue().trim();
    return text.isEmpty()
        || (scalar.isPlain() && (text.equals("~") || text.equalsIgnoreCase("null")));
  }

  /** SnakeYAML gives no position for a control character. */
  private static void screen(String text, Findings findings) throws InvalidPolicyException {
    int line = 1;
    int column = 1;
    int at = 0;
    int run = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      at += Character.charCount(c);
      if (c == 0) {
        throw findings.fatal(line, column, "the file is UTF-16 or binary", "save it as UTF-8");
      }
      if (!StreamReader.isPrintable(c)) {
        throw findings.fatal(
            line,
            column,
            String.format("the control character U+%04X is not allowed", c),
            "remove it");
      }
      boolean lineEnds = c == '\n' || (c == '\r' && !text.startsWith("\n", at));
      run = lineEnds || c == ',' ? 0 : run + 1;
      if (run > LONGEST_RUN) {
        throw findings.fatal(
            line,
            column - LONGEST_RUN,
            "this text is too long for a value or a comment",
            "shorten it");
      }
      line += lineEnds ? 1 : 0;
      column = lineEnds ? 1 : column + 1;
    }
  }
}
