package io.seawall.policy.yaml;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;

/** Turns the parser's events into {@link PackedNodes}, within the limits on a file's structure. */
final class Packer {
  private static final int MOST_ALIASES = 50;
  static final int MOST_LEVELS = 50;

  /** A valid file spends two characters on a node at least. */
  private static final int MOST_NODES = PolicyReader.LARGEST_FILE / 2 + 100;

  /** These change nothing here, since the key decides what a value means. */
  private static final List<Tag> HARMLESS =
      Arrays.asList(Tag.STR, Tag.MAP, Tag.SEQ, Tag.INT, Tag.FLOAT, Tag.BOOL);

  private final Parser parser;
  private final Findings findings;
  private final PackedNodes nodes = new PackedNodes();
  private Map<String, Integer> anchors = new HashMap<>();
  private int aliases;

  Packer(Parser parser, Findings findings) {
    this.parser = parser;
    this.findings = findings;
  }

  /** The root of the next document, or null at the end of the file. */
  @Nullable Node nextDocument() throws InvalidPolicyException {
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      if (parser.getEvent().is(Event.ID.DocumentStart)) {
        int root = nodes.size();
        pack(0);
        parser.getEvent();
        anchors = new HashMap<>();
        return nodes.get(root);
      }
    }
    return null;
  }

  private void pack(int level) throws InvalidPolicyException {
    NodeEvent event = (NodeEvent) parser.getEvent();
    Mark at = event.getStartMark();
    int position = nodes.size();
    if (position > MOST_NODES) {
      throw refusal(at, "the YAML has too many empty values", "check that this is a policy file");
    }
    if (event instanceof AliasEvent) {
      nodes.addAlias(at, targetOf(event));
      return;
    }
    if (level > MOST_LEVELS) {
      throw refusal(
          at,
          "the YAML is nested more than " + MOST_LEVELS + " levels deep",
          "check that this is a policy file");
    }
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), position);
    }
    if (event instanceof ScalarEvent) {
      ScalarEvent scalar = (ScalarEvent) event;
      int kind = scalar.isPlain() ? PackedNodes.PLAIN : PackedNodes.QUOTED;
      nodes.addScalar(kind | flagFor(scalar.getTag(), at), at, scalar.getValue());
      return;
    }
    int kind = event.is(Event.ID.SequenceStart) ? PackedNodes.SEQUENCE : PackedNodes.MAPPING;
    nodes.open(kind | flagFor(((CollectionStartEvent) event).getTag(), at), at);
    while (!(parser.peekEvent() instanceof CollectionEndEvent)) {
      pack(level + 1);
    }
    parser.getEvent();
    nodes.close(position);
  }

  private int targetOf(NodeEvent alias) throws InvalidPolicyException {
    Integer target = anchors.get(alias.getAnchor());
    if (target == null) {
      throw new Unsupported("found undefined alias", alias.getStartMark());
    }
    if (nodes.isCollection(target) && ++aliases > MOST_ALIASES) {
      throw refusal(
          alias.getStartMark(),
          "more than " + MOST_ALIASES + " aliases refer to mappings or lists",
          "move shared settings to defaults");
    }
    return target;
  }

  private static int flagFor(@Nullable String written, Mark at) {
    if (written == null || written.equals("!")) {
      return 0;
    }
    Tag tag = new Tag(written);
    if (tag.isCustomGlobal()) {
      throw new Unsupported("found a global tag", at);
    }
    return HARMLESS.contains(tag) ? 0 : PackedNodes.TAGGED;
  }

  private InvalidPolicyException refusal(Mark at, String what, String mend) {
    return findings.fatal(at.getLine() + 1, at.getColumn() + 1, what, mend);
  }

  /** Goes the way of the parser's own errors, to {@link SyntaxErrors}. */
  private static final class Unsupported extends MarkedYAMLException {
    private static final long serialVersionUID = 1L;

    Unsupported(String problem, Mark at) {
      super(null, null, problem, at);
    }
  }
}
