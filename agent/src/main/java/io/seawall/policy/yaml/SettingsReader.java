package io.seawall.policy.yaml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads YAML nodes as the key table describes them. It reports what is wrong and goes on. */
final class SettingsReader {
  private static final int LONGEST_LIST = 10_000;
  private static final int LONGEST_READ_AGAIN = 8;

  private final Findings findings;
  private final Entries entries;
  private final Scalars scalars;

  /** The long lists and mappings of values by key and position, since aliases repeat them. */
  private final Map<List<Object>, @Nullable Setting> longLeaves = new HashMap<>();

  SettingsReader(Findings findings, Map<String, String> environment) {
    this.findings = findings;
    this.entries = new Entries(findings);
    this.scalars = new Scalars(findings, environment);
  }

  /** Null if the node cannot be used at all. The items of a list are left to {@link #item}. */
  @Nullable Setting read(Key key, Node node) {
    if (hasTag(node)) {
      return null;
    }
    boolean quotedBody =
        key.kind == Kind.BODY && node instanceof ScalarNode && !((ScalarNode) node).isPlain();
    if (Document.isBlank(node) && !quotedBody) {
      return refuse(node, key.name + " has no value", "write " + expected(key) + ", or remove it");
    }
    if (key.isLeaf()) {
      return sharedLeaf(key, node);
    }
    if (key.shape == Key.Shape.ITEMS) {
      return node instanceof SequenceNode
          ? Setting.leaf(key, node, Collections.<String>emptyList())
          : refuse(node, key.name + " is not a list", "write " + expected(key));
    }
    if (node instanceof MappingNode) {
      return mapping(key, (MappingNode) node);
    }
    if (key.shape == Key.Shape.SECTION && node instanceof ScalarNode) {
      return switchOrShortForm(key, (ScalarNode) node);
    }
    return refuse(node, key.name + " is " + describe(node), "write " + expected(key));
  }

  /** The items of a list of groups, to be read one at a time. */
  List<Node> items(Setting list) throws InvalidPolicyException {
    if (!(list.node instanceof SequenceNode)) {
      return Collections.emptyList();
    }
    List<Node> nodes = ((SequenceNode) list.node).getValue();
    if (nodes.size() > LONGEST_LIST) {
      throw findings.fatal(
          Findings.line(nodes.get(LONGEST_LIST)),
          1,
          "there are more than 10,000 " + list.key.name,
          "join some with lists or wildcards in match");
    }
    return nodes;
  }

  /** Null if it is no group. */
  @Nullable Setting item(Key list, Node node) {
    if (!(node instanceof MappingNode)) {
      return refuse(node, "this item of " + list.name + " has no keys", "write " + expected(list));
    }
    return hasTag(node) ? null : mapping(list, (MappingNode) node);
  }

  private Setting mapping(Key key, MappingNode node) {
    Map<String, NodeTuple> written = entries.of(key, node);
    Map<String, Setting> children = new HashMap<>();
    for (Key child : key.children) {
      NodeTuple entry = written.get(child.name);
      if (entry != null) {
        Setting setting = read(child, entry.getValueNode());
        children.put(
            child.name, setting == null ? Setting.refused(child, entry.getValueNode()) : setting);
      }
    }
    return Setting.branch(key, node, true, children);
  }

  private @Nullable Setting switchOrShortForm(Key key, ScalarNode node) {
    String text = scalars.text(key, node);
    if (text == null) {
      return null;
    }
    Key target = key.shortForm;
    Map<String, Setting> children = new HashMap<>();
    boolean clearsOneKey = target != null && target.presence == Key.Presence.CLEARABLE;
    if (Kind.isOn(text) || Kind.isOff(text) || (Kind.isNone(text) && !clearsOneKey)) {
      return Setting.branch(key, node, Kind.isOn(text), children);
    }
    if (target == null) {
      boolean tries = key.child("attempts") != null && Kind.COUNT.canonical(text) != null;
      String count = node.getValue().contains("${") ? "3" : text;
      return refuse(
          node,
          key.name + " has no short form",
          tries
              ? "write " + key.name + ": {attempts: " + count + "}, which counts the first try too"
              : "write " + expected(key));
    }
    Setting value = leaf(target, node);
    children.put(target.name, value == null ? Setting.refused(target, node) : value);
    return Setting.branch(key, node, true, children);
  }

  private @Nullable Setting sharedLeaf(Key key, Node node) {
    if (node instanceof ScalarNode
        || ((CollectionNode<?>) node).getValue().size() <= LONGEST_READ_AGAIN) {
      return leaf(key, node);
    }
    List<Object> place = Arrays.<Object>asList(key, node.getStartMark().getIndex());
    if (!longLeaves.containsKey(place)) {
      longLeaves.put(place, leaf(key, node));
    }
    return longLeaves.get(place);
  }

  private @Nullable Setting leaf(Key key, Node node) {
    if (key.shape == Key.Shape.PAIRS) {
      return new HeaderPairs(findings, scalars).read(key, node);
    }
    boolean listed = key.shape == Key.Shape.LIST && node instanceof SequenceNode;
    boolean clearable = key.presence == Key.Presence.CLEARABLE;
    List<Node> nodes = listed ? ((SequenceNode) node).getValue() : Collections.singletonList(node);
    if (nodes.size() > LONGEST_LIST) {
      return refuse(node, key.name + " has more than 10,000 values", "use wildcards");
    }
    if (nodes.isEmpty() && !clearable) {
      return refuse(
          node, "an empty " + key.name + " list matches nothing", "give it a value, or remove it");
    }
    Set<String> values = new TreeSet<>();
    boolean valid = true;
    for (Node item : nodes) {
      if (findings.isFull()) {
        return null;
      }
      String text = text(key, item);
      if (text != null && clearable && !listed && (Kind.isNone(text) || Kind.isOff(text))) {
        break;
      }
      String value = text == null ? null : scalars.canonical(key, (ScalarNode) item, text);
      if (value == null) {
        valid = false;
      } else {
        values.add(value);
      }
    }
    List<String> sorted =
        values.size() == 1
            ? Collections.singletonList(values.iterator().next())
            : new ArrayList<>(values);
    return valid
        ? Setting.leaf(key, node, key.kind == Kind.STATUS ? StatusRanges.canonical(sorted) : sorted)
        : null;
  }

  private @Nullable String text(Key key, Node node) {
    if (node instanceof ScalarNode) {
      return hasTag(node) ? null : scalars.text(key, (ScalarNode) node);
    }
    findings.error(node, key.name + " is " + describe(node), "write " + key.kind.expected);
    return null;
  }

  /** Reports a tag, other than the standard ones that change nothing here. */
  private boolean hasTag(Node node) {
    if (!node.getTag().equals(PackedNodes.FOREIGN)) {
      return false;
    }
    findings.error(
        node,
        "YAML tags are not supported",
        "remove the tag; a pattern cannot be negated, so put a policy with mode: off first");
    return true;
  }

  private static String describe(Node node) {
    return node instanceof MappingNode
        ? "a mapping"
        : node instanceof SequenceNode ? "a list" : "a single value";
  }

  private static String expected(Key key) {
    if (key.isLeaf()) {
      return key.kind.expected;
    }
    if (key.shape == Key.Shape.ITEMS) {
      return "a dash before each item, as in - name: payments";
    }
    return (key.shape == Key.Shape.SECTION ? "on, off or " : "")
        + "key: value pairs with the keys "
        + String.join(", ", key.childNames());
  }

  private @Nullable Setting refuse(Node node, String what, String mend) {
    findings.error(node, what, mend);
    return null;
  }
}
