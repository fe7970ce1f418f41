package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.yaml.snakeyaml.nodes.Node;

/** The errors and warnings of one file, in file order. An anchor that is used twice counts once. */
final class Findings {
  private static final int LONGEST_ECHO = 40;
  private static final int MOST_ERRORS = 1_000;

  private final String file;
  private final Map<Long, Set<String>> errors = new TreeMap<>();
  private final Map<Long, Set<String>> warnings = new TreeMap<>();

  /** What is allowed, but may be the cause of an error. */
  private final Map<Long, Set<String>> suspects = new TreeMap<>();

  Findings(String file) {
    this.file = file;
  }

  /** Whether text is plain enough to repeat in a message: no URL, header or pasted token. */
  static boolean mayEcho(String text) {
    return !text.isEmpty() && text.length() <= LONGEST_ECHO && Text.isMadeOf(text, " .,%-_*");
  }

  static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }

  void error(Node at, String what, String mend) {
    if (!isFull()) {
      add(errors, line(at), at.getStartMark().getColumn() + 1, what + "; " + mend);
    }
  }

  boolean hasErrors() {
    return !errors.isEmpty();
  }

  /** Whether to stop looking for errors. A file can hold a million. */
  boolean isFull() {
    return errors.size() >= MOST_ERRORS;
  }

  void warn(Node at, String what, String mend) {
    add(warnings, line(at), at.getStartMark().getColumn() + 1, "warning: " + what + "; " + mend);
  }

  /** A warning in a valid file, and one of the errors in any other. */
  void suspect(int line, int column, String what, String mend) {
    add(warnings, line, column, "warning: " + what + "; " + mend);
    add(suspects, line, column, what + "; " + mend);
  }

  /** For a problem that leaves nothing further to read. */
  InvalidPolicyException fatal(int line, int column, String what, String mend) {
    add(errors, line, column, what + "; " + mend);
    return refusal();
  }

  void throwErrors() throws InvalidPolicyException {
    if (hasErrors()) {
      throw refusal();
    }
  }

  List<String> warnings() {
    return lines(warnings);
  }

  private InvalidPolicyException refusal() {
    Map<Long, Set<String>> all = new TreeMap<>(errors);
    all.putAll(suspects);
    List<String> lines = lines(all);
    if (isFull()) {
      lines.add(Text.printable(file + ":1:1: there may be further errors; mend these first"));
    }
    return new InvalidPolicyException(lines);
  }

  private void add(Map<Long, Set<String>> findings, int line, int column, String message) {
    long position = (long) line << 32 | column;
    Set<String> here = findings.get(position);
    if (here == null) {
      here = new LinkedHashSet<>();
      findings.put(position, here);
    }
    here.add(Text.printable(file + ":" + line + ":" + column + ": " + message));
  }

  private static List<String> lines(Map<Long, Set<String>> findings) {
    List<String> lines = new ArrayList<>();
    for (Set<String> here : findings.values()) {
      lines.addAll(here);
    }
    return lines;
  }
}
