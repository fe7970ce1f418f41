package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.Fields;
import java.net.ConnectException;
import java.util.List;
import java.util.stream.Stream;

/** How a call ended, as the application saw it. */
record Outcome(Fields seen) {
  /** How late a timeout may be on a busy machine. The full matrix measures the real margins. */
  static final int SLACK_MILLIS = 2500;

  int status() {
    return seen.number("status");
  }

  int millis() {
    return seen.number("millis");
  }

  boolean failed() {
    return seen.has("error");
  }

  /** The types of the exception and its causes. */
  List<Class<?>> types() {
    return Stream.of(seen.text("types").split(" "))
        .filter(name -> failed())
        .<Class<?>>map(Outcome::load)
        .toList();
  }

  boolean threw(Class<?> type) {
    return failed() && type.isAssignableFrom(types().get(0));
  }

  boolean causedBy(Class<?> type) {
    return types().stream().anyMatch(type::isAssignableFrom);
  }

  /** The messages of the exception and its causes. */
  String messages() {
    return seen.text("messages");
  }

  boolean refused() {
    return threw(ConnectException.class) && messages().startsWith("seawall: ");
  }

  Outcome is(int status, String body) {
    assertThat(List.of(failed(), status(), seen.text("body")))
        .as("%s", this)
        .isEqualTo(List.of(false, status, body));
    return this;
  }

  Outcome isOk() {
    return is(200, "ok");
  }

  Outcome isFailure(Class<?> type) {
    assertThat(threw(type)).as("%s in %s", type, this).isTrue();
    return this;
  }

  Outcome isRefusal(String reason) {
    isFailure(ConnectException.class);
    assertThat(messages()).startsWith("seawall: " + reason);
    return this;
  }

  Outcome isTimeout(Client client) {
    isFailure(client.family().timeout());
    assertThat(messages()).startsWith("seawall: timeout");
    assertThat(seen.flag("interrupted")).as("interrupt flag").isFalse();
    return this;
  }

  /** The JDK's streams wrap whatever ends them, so there the timeout can be a cause. */
  Outcome isTimeoutInBody(Client client) {
    assertThat(causedBy(client.family().timeout())).as("a timeout in %s", this).isTrue();
    assertThat(messages()).contains("seawall: timeout");
    return this;
  }

  Outcome took(int millis) {
    assertThat(millis()).as("duration of %s", this).isBetween(millis - 20, millis + SLACK_MILLIS);
    return this;
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
