package io.seawall.client.jdbc.sql;

import org.jspecify.annotations.Nullable;

/** Reads the first words of each statement in a text, past comments and quotes. */
final class SqlScanner {
  private final String text;
  private int at;

  /** Only MySQL lets a backslash escape a quote. After one, even a quoted semicolon counts. */
  private boolean unsure;

  private int searchedFrom;
  private int bracket = -1;
  private @Nullable Boolean mayHaveInto;

  SqlScanner(String text) {
    this(text, 0, false);
    skipBlanks();
  }

  private SqlScanner(String text, int at, boolean unsure) {
    this.text = text;
    this.at = at;
    this.unsure = unsure;
  }

  /** Moves past this word, in any letter case, if it comes next. */
  boolean take(String word) {
    int end = at + word.length();
    if (!text.regionMatches(true, at, word, 0, word.length()) || isInWord(end)) {
      return false;
    }
    at = end;
    skipBlanks();
    return true;
  }

  boolean takeAny(String... words) {
    for (String word : words) {
      if (take(word)) {
        return true;
      }
    }
    return false;
  }

  boolean take(char sign) {
    boolean comesNext = at < text.length() && text.charAt(at) == sign;
    if (comesNext) {
      at++;
      skipBlanks();
    }
    return comesNext;
  }

  /** Moves past one word, quoted text or symbol. The statement must not be at its end. */
  void skip() {
    skipToken();
    skipBlanks();
  }

  /** Moves past this word if the rest of the statement has it, and otherwise to its end. */
  boolean skipPastWord(String word) {
    while (!atEndOfStatement()) {
      if (take(word)) {
        return true;
      }
      skip();
    }
    return false;
  }

  /**
   * Whether a function whose name begins like one of these is called in the rest of the statement.
   * Every query is asked, so it looks only at the words before opening brackets.
   */
  boolean calls(String... names) {
    int end = endOfStatement();
    for (int open = bracketFrom(at); open < end; open = bracketFrom(open + 1)) {
      int start = open;
      while (start > at && text.charAt(start - 1) <= ' ') {
        start--;
      }
      while (start > at && isInWord(start - 1)) {
        start--;
      }
      for (String name : names) {
        if (text.regionMatches(true, start, name, 0, name.length())) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether INTO comes in the rest of the statement, outside quotes and comments. */
  boolean hasInto() {
    if (mayHaveInto == null) {
      // Every query is asked, and the JVM searches a whole text in the time of a few tokens.
      mayHaveInto = text.contains("nto") || text.contains("NTO");
    }
    return mayHaveInto && new SqlScanner(text, at, unsure).skipPastWord("into");
  }

  /** Whether these letters come in the rest of the statement. */
  boolean mentions(String letters) {
    for (int i = at, end = endOfStatement(); i < end; i++) {
      if (text.regionMatches(true, i, letters, 0, letters.length())) {
        return true;
      }
    }
    return false;
  }

  boolean atEndOfStatement() {
    return at == text.length() || text.charAt(at) == ';';
  }

  /** Moves to the start of the next statement. Returns false if there is none. */
  boolean nextStatement() {
    if (text.indexOf(';', at) < 0) {
      return false;
    }
    while (!atEndOfStatement()) {
      skip();
    }
    while (at < text.length() && text.charAt(at) == ';') {
      at++;
      skipBlanks();
    }
    return at < text.length();
  }

  /** Remembered, or a text of many statements with no bracket would be searched for each. */
  private int bracketFrom(int from) {
    if (from < searchedFrom || from > bracket) {
      int found = text.indexOf('(', from);
      searchedFrom = from;
      bracket = found < 0 ? text.length() : found;
    }
    return bracket;
  }

  private int endOfStatement() {
    if (text.indexOf(';', at) < 0) {
      return text.length();
    }
    SqlScanner ahead = new SqlScanner(text, at, unsure);
    while (!ahead.atEndOfStatement()) {
      ahead.skip();
    }
    return ahead.at;
  }

  private void skipToken() {
    char first = text.charAt(at);
    if (first == '\'' || first == '"' || first == '`') {
      skipQuoted(first);
    } else if (first == '$') {
      skipDollarQuoted();
    } else {
      do {
        at++;
      } while (isInWord(at - 1) && (isInWord(at) || text.startsWith("$", at)));
    }
  }

  private void skipQuoted(char quote) {
    int end = text.indexOf(quote, at + 1);
    boolean escaped = end > 0 && text.charAt(end - 1) == '\\';
    unsure |= escaped;
    jumpTo(end < 0 || escaped ? text.length() : end + 1);
  }

  private void skipDollarQuoted() {
    int tagEnd = at + 1;
    while (isInWord(tagEnd)) {
      tagEnd++;
    }
    String tag = text.startsWith("$", tagEnd) ? text.substring(at, tagEnd + 1) : "";
    int end = tag.isEmpty() ? -1 : text.indexOf(tag, tagEnd + 1);
    jumpTo(end < 0 ? tagEnd : end + tag.length());
  }

  private void skipBlanks() {
    while (at < text.length()) {
      char next = text.charAt(at);
      if (next <= ' ') {
        at++;
      } else if (next == '-' && text.startsWith("--", at)) {
        skipPast("\n");
      } else if (next == '#' && (at == 0 || text.charAt(at - 1) == '\n')) {
        skipPast("\n");
      } else if (next == '/' && text.startsWith("/*", at)) {
        at++; // The star that opens a comment cannot also close it.
        skipPast("*/");
      } else {
        return;
      }
    }
  }

  private void skipPast(String end) {
    int found = text.indexOf(end, at + 1);
    jumpTo(found < 0 ? text.length() : found + end.length());
  }

  private void jumpTo(int index) {
    if (!unsure) {
      at = index;
    }
    while (at < index && text.charAt(at) != ';') {
      at++;
    }
  }

  private boolean isInWord(int index) {
    return index < text.length()
        && (Character.isLetterOrDigit(text.charAt(index)) || text.charAt(index) == '_');
  }
}
