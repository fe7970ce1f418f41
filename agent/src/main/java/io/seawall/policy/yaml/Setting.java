package io.seawall.policy.yaml;

import io.seawall.policy.settings.Section;
import io.seawall.policy.settings.Statuses;
import io.seawall.policy.settings.TimeoutSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** What a key is set to: canonical values for a leaf, further settings for a group or section. */
final class Setting implements Section {
  final Key key;

  /** Where it was written; null for a built-in value. */
  final @Nullable Node node;

  /** Empty for {@code none}. */
  final List<String> values;

  /** False for a section that is off, and for what was refused. */
  final boolean on;

  private final Map<String, Setting> children;

  /** Made once, for all the policies that inherit this. */
  @Nullable CanonicalText canonicalText;

  private @Nullable Statuses statuses;

  private Setting(
      Key key,
      @Nullable Node node,
      List<String> values,
      boolean on,
      Map<String, Setting> children) {
    this.key = key;
    this.node = node;
    this.values = values;
    this.on = on;
    this.children = children;
  }

  static Setting leaf(Key key, @Nullable Node node, List<String> values) {
    return new Setting(key, node, values, true, Collections.<String, Setting>emptyMap());
  }

  static Setting branch(Key key, @Nullable Node node, boolean on, Map<String, Setting> children) {
    return new Setting(key, node, Collections.<String>emptyList(), on, children);
  }

  /** Holds the place of a value that was reported, so that it is not reported as missing too. */
  static Setting refused(Key key, Node node) {
    return branch(key, node, false, Collections.<String, Setting>emptyMap());
  }

  /** The key's built-in value, with those of all keys below it. */
  static Setting builtIn(Key key) {
    String text = key.builtIn;
    if (key.isLeaf()) {
      List<String> values = new ArrayList<>();
      if (!text.isEmpty() && !text.equals("none")) {
        String items = text.startsWith("[") ? text.substring(1, text.length() - 1) : text;
        for (String item : items.split(",", -1)) {
          values.add(item.trim());
        }
      }
      return leaf(key, null, values);
    }
    Map<String, Setting> children = new HashMap<>();
    for (Key child : key.children) {
      children.put(child.name, builtIn(child));
    }
    return branch(key, null, !text.equals("off"), children);
  }

  /** Merges key by key; values and lists replace. */
  Setting overriddenBy(Setting written) {
    if (key.isLeaf()) {
      return written;
    }
    Map<String, Setting> merged = new HashMap<>(children);
    for (Setting child : written.children.values()) {
      merged.put(child.key.name, get(child.key.name).overriddenBy(child));
    }
    return branch(key, written.node, written.on, merged);
  }

  /** The child, or null if it was not written. After a merge over the built-ins, all are there. */
  @Nullable Setting find(String name) {
    return children.get(name);
  }

  @Override
  public Setting get(String name) {
    return Objects.requireNonNull(children.get(name), name);
  }

  @Override
  public boolean has(String name) {
    Setting child = find(name);
    return child != null && !child.values.isEmpty();
  }

  /** Whether the key has no value, for a reason other than that its value was refused. */
  boolean lacks(String name) {
    return !has(name) && get(name).on;
  }

  @Override
  public List<String> list(String name) {
    return get(name).values;
  }

  @Override
  public String text(String name) {
    return list(name).get(0);
  }

  @Override
  public @Nullable String textOrNull(String name) {
    return has(name) ? text(name) : null;
  }

  @Override
  public long nanos(String name) {
    return has(name) ? Quantities.nanos(text(name)) : TimeoutSettings.NONE;
  }

  @Override
  public int count(String name) {
    return has(name) ? Integer.parseInt(text(name)) : Integer.MAX_VALUE;
  }

  @Override
  public double fraction(String name) {
    return has(name) ? Quantities.percent(text(name)) / 100 : Double.POSITIVE_INFINITY;
  }

  @Override
  public boolean isOn(String name) {
    Setting child = find(name);
    return child != null && (child.key.isLeaf() ? Kind.isOn(text(name)) : child.on);
  }

  @Override
  public double number(String name) {
    return Quantities.number(text(name));
  }

  @Override
  public double perSecond(String name) {
    return Quantities.perHour(text(name)) / 3600;
  }

  @Override
  public Statuses statuses(String name) {
    Setting list = get(name);
    if (list.statuses == null) {
      list.statuses = StatusRanges.statuses(list.values);
    }
    return list.statuses;
  }

  /** Where it was written or, for a built-in value, the given place. */
  Node nodeOr(Node otherwise) {
    return node == null ? otherwise : node;
  }
}
