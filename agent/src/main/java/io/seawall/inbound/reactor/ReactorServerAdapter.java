package io.seawall.inbound.reactor;

import static java.util.Objects.requireNonNull;

import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.seawall.guard.Deadline;
import io.seawall.guard.route.Routes;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.EventLoopHooks.Operation;
import io.seawall.inbound.InboundGuard;
import io.seawall.inbound.Rejection;
import io.seawall.inbound.Verdict;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.http.server.HttpServerState;
import reactor.util.context.Context;

/** Meets requests to Reactor Netty's server, on their event loops. */
public final class ReactorServerAdapter implements Adapter {
  /** On a channel, what ends the request that it is serving. */
  private static final AttributeKey<Runnable> END = AttributeKey.valueOf("io.seawall.end");

  private final Routes routes;
  private final InboundGuard inboundGuard;

  /** The context in which the server subscribes to a request's handler. */
  private final Field context;

  public ReactorServerAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
    inboundGuard = new InboundGuard(routes);
    Class<?> operations =
        Class.forName(
            HttpServer.class.getName() + "Operations", false, HttpServer.class.getClassLoader());
    context = JdkInternals.field(operations, "currentContext");
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() != Operation.STATE_CHANGE) {
      answerBegins(invocation.receiver(), invocation.operation() == Operation.UPGRADE);
      return null;
    }
    Object exchange = invocation.arguments()[0];
    if (invocation.arguments()[1] != HttpServerState.REQUEST_RECEIVED
        || !routes.hasInboundRoutes()
        || requestOf(exchange) != null) {
      return invocation.proceed();
    }
    endPrevious((Connection) exchange);
    ReactorRequest request = new ReactorRequest(exchange);
    Verdict verdict = inboundGuard.admit(request);
    if (verdict instanceof Rejection) {
      InboundGuard.answer(invocation, () -> request.reject((Rejection) verdict));
      return null;
    }
    return verdict == null
        ? invocation.proceed()
        : serve((AdmittedRequest) verdict, (Connection) exchange, invocation);
  }

  private @Nullable Object serve(
      AdmittedRequest admitted, Connection exchange, Invocation invocation) throws Throwable {
    HttpServerResponse response = (HttpServerResponse) exchange;
    Attribute<Runnable> pending = exchange.channel().attr(END);
    Runnable end =
        new Runnable() {
          @Override
          public void run() {
            pending.compareAndSet(this, null);
            if (response.hasSentHeaders()) {
              admitted.end(response.status().code());
            } else {
              admitted.abandon();
            }
          }
        };
    pending.set(end);
    exchange.onTerminate().subscribe(null, closedBadly -> end.run(), end);
    Deadline deadline = admitted.deadline();
    Context marked = contextOf(exchange).put(AdmittedRequest.class, admitted);
    JdkInternals.set(
        context, exchange, deadline == null ? marked : marked.put(Deadline.class, deadline));
    return InboundGuard.proceedUnder(deadline, invocation);
  }

  /** Version 1.0 tells of no end for a request if a pipelined one takes its channel first. */
  private static void endPrevious(Connection exchange) {
    Runnable end = exchange.channel().attr(END).get();
    if (end != null) {
      end.run();
    }
  }

  private void answerBegins(Object exchange, boolean upgrades) {
    AdmittedRequest admitted = requestOf(exchange);
    if (admitted != null) {
      HttpServerResponse response = (HttpServerResponse) exchange;
      if (upgrades) {
        admitted.end(response.status().code());
      } else {
        admitted.answerBegan(response.status().code(), response.responseHeaders()::get);
      }
    }
  }

  private @Nullable AdmittedRequest requestOf(Object exchange) {
    return contextOf(exchange).getOrDefault(AdmittedRequest.class, null);
  }

  private Context contextOf(Object exchange) {
    return (Context) requireNonNull(JdkInternals.get(context, exchange));
  }
}
