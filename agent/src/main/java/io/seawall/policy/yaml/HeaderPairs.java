package io.seawall.policy.yaml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads the headers of a fallback. */
final class HeaderPairs {
  private static final List<String> OURS =
      Arrays.asList("content-length", "content-encoding", "transfer-encoding", "seawall-fallback");

  private final Findings findings;
  private final Scalars scalars;
  private final Map<String, String> pairs = new TreeMap<>();

  HeaderPairs(Findings findings, Scalars scalars) {
    this.findings = findings;
    this.scalars = scalars;
  }

  @Nullable Setting read(Key key, Node node) {
    if (node instanceof MappingNode) {
      for (NodeTuple pair : ((MappingNode) node).getValue()) {
        add(key, pair.getKeyNode(), pair.getValueNode());
      }
    } else if (!(node instanceof ScalarNode && Kind.isNone(((ScalarNode) node).getValue()))) {
      findings.error(node, key.name + " is not a mapping", "write " + key.kind.expected);
      return null;
    }
    List<String> namesAndValues = new ArrayList<>(2 * pairs.size());
    for (Map.Entry<String, String> pair : pairs.entrySet()) {
      namesAndValues.add(pair.getKey());
      namesAndValues.add(pair.getValue());
    }
    return Setting.leaf(key, node, namesAndValues);
  }

  private void add(Key key, Node nameAt, Node valueAt) {
    String name =
        nameAt instanceof ScalarNode
            ? Kind.HEADER.canonical(((ScalarNode) nameAt).getValue())
            : null;
    if (name == null || name.isEmpty() || !(valueAt instanceof ScalarNode)) {
      findings.error(nameAt, "this is not a header with one value", "write " + key.kind.expected);
    } else if (OURS.contains(name)) {
      findings.error(nameAt, "Seawall itself decides on " + name, "remove it");
    } else if (pairs.containsKey(name)) {
      findings.error(nameAt, "this header is repeated", "join its values with commas");
    } else {
      String text = scalars.text(key, (ScalarNode) valueAt);
      String value = text == null ? null : scalars.canonical(key, (ScalarNode) valueAt, text);
      pairs.put(name, value == null ? "" : value);
    }
  }
}
