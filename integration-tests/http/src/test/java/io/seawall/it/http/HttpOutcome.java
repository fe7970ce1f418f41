package io.seawall.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.Fields;
import io.seawall.it.support.rig.Outcome;
import java.net.ConnectException;
import java.util.List;
import java.util.stream.Stream;

/** How a call ended, as the application saw it. */
record HttpOutcome(Fields seen) implements Outcome {
  int status() {
    return seen.number("status");
  }

  @Override
  public long millis() {
    return seen.number("millis");
  }

  @Override
  public boolean interrupted() {
    return seen.flag("interrupted");
  }

  @Override
  public boolean failed() {
    return seen.has("error");
  }

  /** The types of the exception and its causes. */
  List<Class<?>> types() {
    return Stream.of(seen.text("types").split(" "))
        .filter(name -> failed())
        .<Class<?>>map(HttpOutcome::load)
        .toList();
  }

  @Override
  public boolean threw(Class<?> type) {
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

  HttpOutcome is(int status, String body) {
    assertThat(List.of(failed(), status(), seen.text("body")))
        .as("%s", this)
        .isEqualTo(List.of(false, status, body));
    return this;
  }

  HttpOutcome isOk() {
    return is(200, "ok");
  }

  HttpOutcome isFailure(Class<?> type) {
    assertThat(threw(type)).as("%s in %s", type, this).isTrue();
    return this;
  }

  HttpOutcome isRefusal(String reason) {
    isFailure(ConnectException.class);
    assertThat(messages()).startsWith("seawall: " + reason);
    return this;
  }

  HttpOutcome isTimeout(Client client) {
    isFailure(client.family().timeout());
    assertThat(messages()).startsWith("seawall: timeout");
    assertThat(interrupted()).as("interrupt flag").isFalse();
    return this;
  }

  /** The JDK's streams wrap whatever ends them, so there the timeout can be a cause. */
  HttpOutcome isTimeoutInBody(Client client) {
    assertThat(causedBy(client.family().timeout())).as("a timeout in %s", this).isTrue();
    assertThat(messages()).contains("seawall: timeout");
    return this;
  }

  HttpOutcome took(int millis) {
    assertDueAfter(millis);
    return this;
  }

  /** No timer ends such a call, so it gets time for its work on a busy machine as well. */
  HttpOutcome didNotWait() {
    assertEndedBetween(0, 1000);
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
