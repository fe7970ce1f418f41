package io.seawall.policy;

import java.io.PrintWriter;
import java.io.StringWriter;

/**
 * A policy as YAML with every key filled in. Equal texts mean equal effect. It is printed only when
 * asked for, since each of 10,000 policies may inherit the same long values.
 */
public abstract class PolicyText {
  static final PolicyText NONE =
      new PolicyText() {
        @Override
        public void printTo(PrintWriter out) {}
      };

  public abstract void printTo(PrintWriter out);

  @Override
  public final String toString() {
    StringWriter text = new StringWriter();
    printTo(new PrintWriter(text));
    return text.toString();
  }
}
