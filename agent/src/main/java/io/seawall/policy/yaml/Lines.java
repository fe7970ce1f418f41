package io.seawall.policy.yaml;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Goes through a text's lines as YAML counts them, and keeps none. */
final class Lines {
  private final String text;
  private final Matcher breaks;
  private int start;

  Lines(String text) {
    this.text = text;
    breaks = Pattern.compile("\r\n|[\r\n\u0085\u2028\u2029]").matcher(text);
  }

  /** Empty after the last. */
  String next() {
    boolean found = start < text.length() && breaks.find();
    String line = text.substring(start, found ? breaks.start() : text.length());
    start = found ? breaks.end() : text.length();
    return line;
  }
}
