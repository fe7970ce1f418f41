package io.seawall.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;

/** How a command ended. */
record Result(int status, String out, String err) {
  static Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Commands.run(arguments, new PrintWriter(out), new PrintWriter(err));
    return new Result(status, out.toString(), err.toString());
  }

  void assertRefused(String... words) {
    assertThat(status).isEqualTo(2);
    assertThat(err.lines()).singleElement().asString().contains(words);
  }
}
