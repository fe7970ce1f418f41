package io.seawall.it.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status.Code;
import io.seawall.it.support.rig.Outcome;

/**
 * How a call ended for the application.
 *
 * @param seen the callbacks that the channel's interceptor got, in order
 */
record Answer(long millis, Code code, String seen, String description) implements Outcome {
  @Override
  public boolean failed() {
    return code != Code.OK;
  }

  @Override
  public boolean threw(Class<?> type) {
    return failed() && type.isAssignableFrom(io.grpc.StatusRuntimeException.class);
  }

  @Override
  public boolean interrupted() {
    return description.equals("Thread interrupted");
  }

  Answer is(Code expected) {
    assertThat(code).as("%s", this).isEqualTo(expected);
    return this;
  }

  /** Asserts that the agent ended it, for this reason. */
  Answer is(Code expected, String reason) {
    assertThat(is(expected).description).startsWith("seawall: " + reason);
    return this;
  }
}
