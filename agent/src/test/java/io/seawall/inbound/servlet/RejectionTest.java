package io.seawall.inbound.servlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.route.Routes;
import io.seawall.guard.route.Rules;
import io.seawall.inbound.InboundGuard;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Invocations;
import io.seawall.policy.yaml.PolicyReader;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.servlet.ServletContext;
import javax.servlet.ServletRequest;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Once a request is rejected, no fault of the agent's may lead to its handler. */
class RejectionTest {
  private final Invocation invocation = Invocations.ofNothing();
  private final HttpServletRequest request =
      fake(
          HttpServletRequest.class,
          method ->
              switch (method) {
                case "getServletContext" -> fake(ServletContext.class, any -> "");
                case "getLocalPort" -> 80;
                default -> "/";
              });
  private InboundGuard inboundGuard;

  @BeforeEach
  void spendTheLimit() throws Exception {
    String file = "inbound: [{name: all, rate-limit: 1/h}]";
    Rules rules = new Rules(List.of(), PolicyReader.parse(file).inbound, null, null);
    Routes routes = new Routes(rules, new FakeWorld(1).environment);
    inboundGuard = new InboundGuard(routes);
    FakeWorld.admitted(routes.inboundRoutesOf(incoming(request, method -> null)).get(0).guard());
  }

  @Test
  void aFaultInTheAnswerFailsTheRequest() {
    Error fault = new OutOfMemoryError();
    ServletContainerRequest incoming =
        incoming(
            request,
            method -> {
              throw fault;
            });
    assertThatThrownBy(() -> inboundGuard.handle(incoming, invocation)).isSameAs(fault);
    assertThat(Invocations.wouldProceedAfter(invocation, fault)).isFalse();
  }

  @Test
  void aMethodThatTheContainerLacksLeavesTheAnswerStanding() throws Throwable {
    HttpServletRequest ofAnOldContainer =
        new HttpServletRequestWrapper(request) {
          @Override
          public ServletRequest getRequest() {
            throw new NoSuchMethodError();
          }
        };
    List<String> called = new ArrayList<>();
    inboundGuard.handle(incoming(ofAnOldContainer, called::add), invocation);
    assertThat(called).contains("setStatus");
  }

  private ServletContainerRequest incoming(
      HttpServletRequest from, Function<String, Object> response) {
    return new ServletContainerRequest(from, fake(HttpServletResponse.class, response), invocation);
  }

  private static <T> T fake(Class<T> type, Function<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.apply(method.getName())));
  }
}
