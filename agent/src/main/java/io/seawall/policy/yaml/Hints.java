package io.seawall.policy.yaml;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Works out how to mend an unknown key or a bad value. */
final class Hints {
  /** Pairs of a name that other libraries use, folded, and ours. */
  private static final String[] SYNONYMS = {
    "retries",
    "retry",
    "retries",
    "attempts",
    "maxretries",
    "attempts",
    "waitduration",
    "backoff",
    "delay",
    "backoff",
    "package",
    "class",
    "url",
    "host",
    "db",
    "database",
    "rules",
    "policies",
    "enabled",
    "mode",
    "read",
    "idle",
    "connect",
    "attempt",
    "limit",
    "max-concurrent",
    "minimumnumberofcalls",
    "min-calls",
    "path",
    "file",
    "output",
    "file"
  };

  private Hints() {}

  static String within(Key parent) {
    if (parent == Keys.FILE) {
      return "at the top level";
    }
    return parent == Keys.POLICIES ? "in a policy" : "in " + parent.name;
  }

  static String forKey(Key parent, String written, Node value) {
    int odd = OddSpaces.indexIn(written);
    if (odd >= 0) {
      return "replace the "
          + OddSpaces.nameOf(written.charAt(odd))
          + " in it with an ordinary space";
    }
    if (parent == Keys.FLEET
        && Key.fold(written)
            .matches("url|host|port|user(name)?|.*password|db|database|ssl|tls|master(name)?")) {
      return "it goes into the URL, as in redis: rediss://user:password@host:6379/0";
    }
    int colon = written.indexOf(':');
    if (colon > 0 && parent.child(written.substring(0, colon)) != null) {
      return "put a space after the colon";
    }
    int dot = written.indexOf('.');
    Key section = dot > 0 ? parent.child(written.substring(0, dot)) : null;
    if (section != null && !section.isLeaf()) {
      return "nest keys instead of joining them with dots, as in "
          + section.name
          + ": {"
          + section.children.get(0).name
          + ": ...}";
    }
    if (parent.name.equals("timeout") && Quantities.nanos("1" + written) > 0) {
      return "write the unit after the number, as in timeout: 4s";
    }
    Set<String> homes = new LinkedHashSet<>();
    findHomes(parent, written, homes);
    String near = nearest(written, parent.childNames());
    if (homes.isEmpty()) {
      findHomes(Keys.FILE, written, homes);
      // Inbound has a match of its own, with other keys.
      homes.remove(within(parent));
      if (near != null && !Key.fold(written).equals("timeout")) {
        return "did you mean '"
            + near
            + "'?"
            + (homes.isEmpty() ? "" : " As written, it belongs " + String.join(" or ", homes));
      }
    }
    if (!homes.isEmpty()) {
      return "it belongs " + String.join(" or ", homes) + ", so check its indentation";
    }
    String keys = "the keys here are " + String.join(", ", parent.childNames());
    if (parent == Keys.FLEET && Document.isBlank(value)) {
      return "if it is part of a value with a comma, quote that value; " + keys;
    }
    return Document.isBlank(value)
        ? "if it is a further value, put the list in brackets, as in [a, b]; " + keys
        : keys;
  }

  /** The text may come from the environment; it is repeated only if {@code echo} allows. */
  static String forValue(Kind kind, String text, boolean echo) {
    String mendOfUrl = kind.mayHoldPassword() ? kind.mendOfUrl(text) : null;
    if (mendOfUrl != null) {
      return mendOfUrl;
    }
    double number = Quantities.number(text);
    boolean time = kind == Kind.DURATION || kind == Kind.WAIT || kind == Kind.PERIOD;
    if (kind == Kind.DURATION && (number == 0 || Quantities.nanos(text) == 0)) {
      return "write " + kind.expected + ", or none where there may be no limit";
    }
    if (time && (number > 0 || (number == 0 && kind == Kind.WAIT))) {
      String amount = echo ? text : "5";
      return "add a unit, as in " + amount + "s or " + amount + "ms";
    }
    if (kind == Kind.RATE && number > 0) {
      return "add a period, as in " + (echo ? text : "100") + "/s";
    }
    if (kind == Kind.PERCENT && number > 0 && number <= 100 && echo) {
      return "write it as a percentage, such as "
          + Quantities.format(number < 1 ? Math.rint(number * 10_000) / 100 : number)
          + "%";
    }
    if (text.indexOf('\u201c') >= 0 || text.indexOf('\u2018') >= 0) {
      return "replace the curly quotation marks with straight ones";
    }
    if (kind == Kind.HOST && text.contains("/")) {
      return "write the host alone, with no scheme, user or path; path and database are keys of their own";
    }
    if (kind == Kind.HOST && text.indexOf(':') != text.lastIndexOf(':') && !text.contains("]")) {
      return "put an IPv6 address in brackets and quote it, as in \"[::1]:8080\"";
    }
    if (kind == Kind.PATH && text.contains("?")) {
      return "leave out the query, which is not part of the path";
    }
    String near = nearest(text, kind.words());
    return (near == null ? "" : "did you mean " + near + "? Otherwise ") + "write " + kind.expected;
  }

  private static void findHomes(Key key, String written, Set<String> homes) {
    if (key.child(written) != null) {
      homes.add(within(key));
    }
    for (Key child : key.children) {
      findHomes(child, written, homes);
    }
  }

  private static @Nullable String nearest(String written, List<String> names) {
    String folded = Key.fold(written);
    for (int i = 0; i < SYNONYMS.length; i += 2) {
      if (SYNONYMS[i].equals(folded) && names.contains(SYNONYMS[i + 1])) {
        return SYNONYMS[i + 1];
      }
    }
    if (!Findings.mayEcho(written)) {
      return null;
    }
    String best = null;
    int bestDistance = folded.length() < 6 ? 2 : 3;
    for (String name : names) {
      int distance = distance(folded, Key.fold(name));
      if (distance < bestDistance) {
        best = name;
        bestDistance = distance;
      }
    }
    for (String name : names) {
      if (best == null
          && folded.length() > 2
          && (folded.contains(Key.fold(name)) || Key.fold(name).contains(folded))) {
        best = name;
      }
    }
    return best;
  }

  /** The edits between two words, where swapping two neighbouring letters is one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
