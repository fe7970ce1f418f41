package io.seawall.policy.yaml;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A document's nodes, in the order of the file and in 12 bytes each. A tree of SnakeYAML's takes
 * over 200 for each, so one of those is made only when it is looked at, and anew each time. The
 * exception is a node that an alias refers to, which has an anchor and stays the same object.
 */
final class PackedNodes {
  /** Stands for any tag that would change a value's meaning. */
  static final Tag FOREIGN = new Tag("!foreign");

  static final int PLAIN = 0;
  static final int QUOTED = 1;
  static final int SEQUENCE = 2;
  static final int MAPPING = 3;
  static final int ALIAS = 4;
  static final int TAGGED = 8;

  private static final int KIND_BITS = 4;
  private static final int MOST_SHARED_SCALARS = 10_000;
  private static final int[] NO_SNIPPET = {};

  private int size;
  private int[] lines = new int[64];
  private int[] columnsAndKinds = new int[64];

  /** Where a scalar's text begins, where a collection's nodes end, or what an alias refers to. */
  private int[] links = new int[64];

  /** Each after its length, which takes four characters. */
  private final StringBuilder texts = new StringBuilder();

  private final Map<Integer, @Nullable Node> shared = new HashMap<>();

  int size() {
    return size;
  }

  void addScalar(int kind, Mark at, String text) {
    add(kind, at, texts.length());
    // Seven bits at a time, so that a text in ASCII stays one byte a character.
    for (int shift = 21; shift >= 0; shift -= 7) {
      texts.append((char) (text.length() >> shift & 127));
    }
    texts.append(text);
  }

  void addAlias(Mark at, int target) {
    add(ALIAS, at, target);
    if (kindAt(target) > QUOTED || shared.size() < MOST_SHARED_SCALARS) {
      shared.put(target, null);
    }
  }

  void open(int kind, Mark at) {
    add(kind, at, 0);
  }

  void close(int collection) {
    links[collection] = size;
  }

  boolean isCollection(int position) {
    return kindAt(position) == SEQUENCE || kindAt(position) == MAPPING;
  }

  /** The index of the node's start mark is its position, by which it can be known again. */
  Node get(int position) {
    int target = kindAt(position) == ALIAS ? links[position] : position;
    if (shared.isEmpty() || !shared.containsKey(target)) {
      return unpack(target);
    }
    Node node = shared.get(target);
    if (node == null) {
      node = unpack(target);
      node.setAnchor("shared");
      shared.put(target, node);
    }
    return node;
  }

  private void add(int kind, Mark at, int link) {
    if (size == lines.length) {
      lines = Arrays.copyOf(lines, size + size / 2);
      columnsAndKinds = Arrays.copyOf(columnsAndKinds, lines.length);
      links = Arrays.copyOf(links, lines.length);
    }
    lines[size] = at.getLine();
    columnsAndKinds[size] = at.getColumn() << KIND_BITS | kind;
    links[size++] = link;
  }

  private int kindAt(int position) {
    return columnsAndKinds[position] & (TAGGED - 1);
  }

  private Node unpack(int position) {
    int column = columnsAndKinds[position] >> KIND_BITS;
    Mark at = new Mark("", position, lines[position], column, NO_SNIPPET, 0);
    Tag tag = (columnsAndKinds[position] & TAGGED) == 0 ? Tag.STR : FOREIGN;
    switch (kindAt(position)) {
      case SEQUENCE:
        return new SequenceNode(tag, true, childrenOf(position), at, at, FlowStyle.AUTO);
      case MAPPING:
        return new MappingNode(tag, true, inPairs(childrenOf(position)), at, at, FlowStyle.AUTO);
      case PLAIN:
        return new ScalarNode(tag, textAt(position), at, at, ScalarStyle.PLAIN);
      default:
        return new ScalarNode(tag, textAt(position), at, at, ScalarStyle.DOUBLE_QUOTED);
    }
  }

  private String textAt(int position) {
    int start = links[position];
    int length = 0;
    for (int end = start + 4; start < end; start++) {
      length = length << 7 | texts.charAt(start);
    }
    return texts.substring(start, start + length);
  }

  private int after(int position) {
    return isCollection(position) ? links[position] : position + 1;
  }

  private List<Node> childrenOf(int collection) {
    int count = 0;
    for (int child = collection + 1; child < links[collection]; child = after(child)) {
      count++;
    }
    int[] children = new int[count];
    for (int i = 0; i < count; i++) {
      children[i] = i == 0 ? collection + 1 : after(children[i - 1]);
    }
    return new AbstractList<Node>() {
      @Override
      public Node get(int index) {
        return PackedNodes.this.get(children[index]);
      }

      @Override
      public int size() {
        return children.length;
      }
    };
  }

  private static List<NodeTuple> inPairs(List<Node> nodes) {
    return new AbstractList<NodeTuple>() {
      @Override
      public NodeTuple get(int index) {
        return new NodeTuple(nodes.get(2 * index), nodes.get(2 * index + 1));
      }

      @Override
      public int size() {
        return nodes.size() / 2;
      }
    };
  }
}
