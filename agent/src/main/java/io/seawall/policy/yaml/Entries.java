package io.seawall.policy.yaml;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Finds the keys of mappings, with merge keys applied, and reports unknown and repeated ones. */
final class Entries {
  private final Findings findings;

  /** An alias is read once for each key, or merges of merges would take exponential time. */
  private final Map<Key, Map<Node, Map<String, NodeTuple>>> done = new HashMap<>();

  private final Set<Node> merging = new HashSet<>();

  Entries(Findings findings) {
    this.findings = findings;
  }

  /** The entries by the canonical names of their keys. */
  Map<String, NodeTuple> of(Key parent, MappingNode mapping) {
    if (mapping.getAnchor() == null) {
      return read(parent, mapping);
    }
    Map<Node, Map<String, NodeTuple>> known = done.get(parent);
    if (known == null) {
      known = new HashMap<>();
      done.put(parent, known);
    }
    Map<String, NodeTuple> entries = known.get(mapping);
    if (entries == null) {
      merging.add(mapping);
      entries = read(parent, mapping);
      merging.remove(mapping);
      known.put(mapping, entries);
    }
    return entries;
  }

  private Map<String, NodeTuple> read(Key parent, MappingNode mapping) {
    Map<String, NodeTuple> entries = new HashMap<>();
    Map<String, NodeTuple> merged = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (findings.isFull()) {
        break;
      }
      Node at = entry.getKeyNode();
      Node value = entry.getValueNode();
      String written = at instanceof ScalarNode ? ((ScalarNode) at).getValue() : "";
      Key key = parent.child(written);
      if (written.equals("<<")) {
        merge(parent, value, merged);
      } else if (key == null) {
        // Between braces, a comma in a password makes a key of what follows it.
        boolean maybeSecret = parent == Keys.FLEET && Document.isBlank(value);
        String name = Findings.mayEcho(written) && !maybeSecret ? " '" + written + "'" : "";
        findings.error(
            at,
            "unknown key" + name + " " + Hints.within(parent),
            Hints.forKey(parent, written, value));
      } else {
        NodeTuple first = entries.putIfAbsent(key.name, entry);
        if (first != null) {
          findings.error(
              at,
              "'" + key.name + "' is repeated, first on line " + Findings.line(first.getKeyNode()),
              key.name.equals("name") ? "start each policy with a dash" : "keep one of the two");
        }
      }
    }
    merged.putAll(entries);
    return merged;
  }

  private void merge(Key parent, Node value, Map<String, NodeTuple> entries) {
    List<Node> sources =
        value instanceof SequenceNode
            ? ((SequenceNode) value).getValue()
            : Collections.singletonList(value);
    for (Node source : sources) {
      if (!(source instanceof MappingNode) || merging.contains(source)) {
        findings.error(
            source,
            "<< cannot merge this",
            "give it the alias of another mapping, as in <<: *shared");
        continue;
      }
      for (Map.Entry<String, NodeTuple> entry : of(parent, (MappingNode) source).entrySet()) {
        entries.putIfAbsent(entry.getKey(), entry.getValue());
      }
    }
  }
}
