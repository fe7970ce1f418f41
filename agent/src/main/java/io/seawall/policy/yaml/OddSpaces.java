package io.seawall.policy.yaml;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.ScalarToken;
import org.yaml.snakeyaml.tokens.Token;

/** Characters that look like a space and are text to YAML, as in a file copied from a web page. */
final class OddSpaces {
  private static final String ODD = "([\\p{Zs}\\u200b&&[^ ]])";

  /** After a key's colon or an item's dash, before a comment, or before a quotation mark. */
  private static final String MISPLACED =
      "(?<=:|^-)" + ODD + "|" + ODD + "(?=#)|^" + ODD + "(?=[\"'\\[{])";

  private static final String MEND = "replace it with an ordinary space";

  private OddSpaces() {}

  /** The index of the first, or -1. */
  static int indexIn(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '~' && (c == 0x200b || Character.getType(c) == Character.SPACE_SEPARATOR)) {
        return i;
      }
    }
    return -1;
  }

  /** Such as {@code no-break space (U+00A0)}. */
  static String nameOf(char odd) {
    return String.format("%s (U+%04X)", Character.getName(odd).toLowerCase(Locale.ROOT), (int) odd);
  }

  static InvalidPolicyException refusal(int line, int column, char odd, Findings findings) {
    return findings.fatal(line, column, problem(odd), MEND);
  }

  /** Notes the first that makes a single bare value of what may have been meant as several. */
  static void noteMisplaced(String text, Findings findings) {
    if (indexIn(text) < 0) {
      return;
    }
    Matcher misplaced = Pattern.compile(MISPLACED).matcher("");
    ScannerImpl scanner = new ScannerImpl(new CodePoints(text), new LoaderOptions());
    try {
      // Each open bracket slows the scanner down, and too many are an error anyway.
      for (int open = 0; open <= 2 * Packer.MOST_LEVELS && scanner.checkToken(); ) {
        Token token = scanner.getToken();
        Token.ID id = token.getTokenId();
        open += id == Token.ID.FlowSequenceStart || id == Token.ID.FlowMappingStart ? 1 : 0;
        open -= id == Token.ID.FlowSequenceEnd || id == Token.ID.FlowMappingEnd ? 1 : 0;
        if (token instanceof ScalarToken
            && ((ScalarToken) token).getPlain()
            && misplaced.reset(((ScalarToken) token).getValue()).find()) {
          noteIn(token, text, findings);
          return;
        }
      }
    } catch (YAMLException | IllegalArgumentException composingMeetsItToo) {
      // SyntaxErrors explains it then.
    }
  }

  private static String problem(char odd) {
    return "YAML takes this " + nameOf(odd) + " for text";
  }

  private static void noteIn(Token token, String text, Findings findings) {
    // The value may run over several lines, so its place is looked up in the file.
    int start = text.offsetByCodePoints(0, token.getStartMark().getIndex());
    int at = start + indexIn(text.substring(start));
    StreamReader place = new CodePoints(text);
    place.forward(text.codePointCount(0, at));
    findings.suspect(
        place.getLine() + 1,
        place.getColumn() + 1,
        problem(text.charAt(at)),
        MEND + ", or quote the value");
  }
}
