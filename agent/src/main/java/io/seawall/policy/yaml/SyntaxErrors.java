package io.seawall.policy.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Says what a YAML syntax error means. SnakeYAML's own message quotes the line, secrets and all.
 */
final class SyntaxErrors {
  private SyntaxErrors() {}

  static InvalidPolicyException explain(MarkedYAMLException error, String text, Findings findings) {
    String problem = String.valueOf(error.getProblem());
    String context = String.valueOf(error.getContext());
    // For something left open, the place to mend is where it began.
    boolean unfinished =
        context.contains("quoted scalar")
            || context.contains("simple key")
            || context.contains("alias");
    Mark mark = unfinished ? error.getContextMark() : error.getProblemMark();
    Lines lines = new Lines(text);
    String line = "";
    // The parser trips over a no-break space only some lines later.
    for (int i = 0; i <= mark.getLine(); i++) {
      line = lines.next();
      int column = OddSpaces.indexIn(line);
      boolean atTheError = i == mark.getLine() && column == mark.getColumn();
      if (column >= 0
          && (atTheError || line.substring(0, column).matches("[ -]*+([\\w-]+:? *)?"))) {
        return OddSpaces.refusal(i + 1, column + 1, line.charAt(column), findings);
      }
    }
    String upTo = line.substring(0, Math.min(mark.getColumn() + 1, line.length()));
    String what;
    String mend;
    if (problem.contains("alias") || context.contains("alias")) {
      what = "YAML reads a leading * as an alias, and no anchor has this name";
      mend = "quote a pattern, as in \"*.example.com\", or define the anchor further up";
    } else if (upTo.endsWith("${")) {
      what = "YAML cannot read ${NAME} inside braces or brackets";
      mend = "quote it, as in \"${NAME}\"";
    } else if (line.matches(".*\\[[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*].*")
        && !line.matches(".*[\"']\\[.*")) {
      what = "YAML reads the brackets of an IPv6 address as a list";
      mend = "quote it, as in \"[::1]:8080\"";
    } else if (upTo.endsWith("\t")) {
      what = "YAML does not allow a tab here";
      mend = "use spaces";
    } else if (line.startsWith("```")) {
      what = "this is a Markdown fence, not YAML";
      mend = "remove it and the one that closes it";
    } else if (problem.contains("tag") || context.contains("tag")) {
      what = "YAML tags are not supported";
      mend = "remove the tag, or quote a value that starts with !";
    } else if (problem.contains("escape")) {
      what = "a backslash in double quotes starts an escape";
      mend = "use single quotes";
    } else if (context.contains("quoted scalar")) {
      what = "this quotation mark is never closed";
      mend = "close it";
    } else if (context.contains("flow")) {
      what = "the braces or brackets" + openedOn(error) + " cannot go on like this";
      mend = "close them, put commas between entries, and quote a value that has any of {}[],?";
    } else if (context.contains("simple key")) {
      what = "this line is not of the form key: value";
      mend = "put a colon and a space after the key, or start a comment with #";
    } else if (problem.contains("cannot start any token")) {
      what = "a YAML value cannot start with this character";
      mend = "quote the value";
    } else if (problem.contains("mapping values")) {
      what = "a key cannot start here";
      mend =
          "line it up with the keys beside it, check the line above for a colon and a space, or quote a value that has a colon";
    } else {
      what = "this does not fit the YAML block" + openedOn(error);
      mend =
          "check its indentation: the keys of one block, and the dashes of one list, start in one column";
    }
    return findings.fatal(mark.getLine() + 1, mark.getColumn() + 1, what, mend);
  }

  private static String openedOn(MarkedYAMLException error) {
    Mark start = error.getContextMark();
    return start == null ? "" : " that began on line " + (start.getLine() + 1);
  }
}
