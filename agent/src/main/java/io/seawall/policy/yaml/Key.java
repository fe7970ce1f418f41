package io.seawall.policy.yaml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of the key table: a value, a list of values, or a section with keys of its own. */
final class Key {
  enum Shape {
    VALUE,
    /** One value or a list of them. */
    LIST,
    /** A mapping whose names are the user's own. Its values are names and values in turn. */
    PAIRS,
    /** Keys that are only grouped, such as those of {@code match}. */
    GROUP,
    /** Keys that can be switched on and off together. */
    SECTION,
    /** A list of groups. */
    ITEMS
  }

  /** Whether a key may be without a value. */
  enum Presence {
    /** It has a built-in value, or may be left out. */
    OPTIONAL,
    /** It also takes {@code none}. */
    CLEARABLE,
    REQUIRED
  }

  final String name;
  final Shape shape;

  /** The kind of its value or, for a section, of its short form. */
  final Kind kind;

  final Presence presence;

  /** The built-in value as the file would write it; empty if there is none. */
  final String builtIn;

  final String meaning;
  final List<Key> children;

  /** The key that a section's short form sets. */
  final @Nullable Key shortForm;

  private final String folded;

  private Key(
      String name,
      Shape shape,
      Kind kind,
      Presence presence,
      String builtIn,
      String meaning,
      List<Key> children,
      @Nullable Key shortForm) {
    this.name = name;
    this.shape = shape;
    this.kind = kind;
    this.presence = presence;
    this.builtIn = builtIn;
    this.meaning = meaning;
    this.children = children;
    this.shortForm = shortForm;
    this.folded = fold(name);
  }

  static Key value(String name, Kind kind, String builtIn, String meaning) {
    return leaf(name, Shape.VALUE, kind, builtIn, meaning);
  }

  static Key list(String name, Kind kind, String builtIn, String meaning) {
    return leaf(name, Shape.LIST, kind, builtIn, meaning);
  }

  static Key pairs(String name, Kind kind, String meaning) {
    return leaf(name, Shape.PAIRS, kind, "", meaning);
  }

  static Key section(String name, String builtIn, String meaning, Key... children) {
    return branch(name, Shape.SECTION, builtIn, meaning, Arrays.asList(children));
  }

  static Key group(String name, String meaning, List<Key> children) {
    return branch(name, Shape.GROUP, "", meaning, children);
  }

  static Key items(String name, String meaning, List<Key> children) {
    return branch(name, Shape.ITEMS, "", meaning, children);
  }

  private static Key leaf(String name, Shape shape, Kind kind, String builtIn, String meaning) {
    List<Key> none = Collections.emptyList();
    return new Key(name, shape, kind, Presence.OPTIONAL, builtIn, meaning, none, null);
  }

  private static Key branch(
      String name, Shape shape, String builtIn, String meaning, List<Key> children) {
    return new Key(name, shape, Kind.SWITCH, Presence.OPTIONAL, builtIn, meaning, children, null);
  }

  Key clearable() {
    return new Key(name, shape, kind, Presence.CLEARABLE, builtIn, meaning, children, shortForm);
  }

  Key required() {
    return new Key(name, shape, kind, Presence.REQUIRED, builtIn, meaning, children, shortForm);
  }

  /** Lets a single value in place of this section stand for its first key. */
  Key withShortForm() {
    Key first = children.get(0);
    return new Key(name, shape, first.kind, presence, builtIn, meaning, children, first);
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  /** Finds a key however it is spelt: {@code max-wait}, {@code maxWait} or {@code max_wait}. */
  @Nullable Key child(String written) {
    String wanted = fold(written);
    for (Key child : children) {
      if (child.folded.equals(wanted)) {
        return child;
      }
    }
    return null;
  }

  List<String> childNames() {
    List<String> names = new ArrayList<>();
    for (Key child : children) {
      names.add(child.name);
    }
    return names;
  }

  static String fold(String name) {
    StringBuilder folded = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c != '-' && c != '_') {
        folded.append(Character.toLowerCase(c));
      }
    }
    return folded.toString();
  }
}
