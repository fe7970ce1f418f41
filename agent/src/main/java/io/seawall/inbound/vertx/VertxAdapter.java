package io.seawall.inbound.vertx;

import io.seawall.guard.route.Routes;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.EventLoopHooks.Operation;
import io.seawall.inbound.InboundGuard;
import io.seawall.inbound.Rejection;
import io.seawall.inbound.Verdict;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** Meets requests to a Vert.x server, by standing before the handler that it is given. */
public final class VertxAdapter implements Adapter {
  private final Routes routes;
  private final InboundGuard inboundGuard;
  private final OpenRequests open = new OpenRequests();

  /** Before 4, all the requests of an event loop share one context. */
  private final boolean isTooOld;

  /** Quarkus can run a servlet container on Vert.x, and a request must not count in both. */
  private final boolean hasServlets =
      Vertx.class.getClassLoader().getResource("io/undertow/vertx/VertxHttpExchange.class") != null;

  public VertxAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
    inboundGuard = new InboundGuard(routes);
    isTooOld = HttpServerResponse.class.getMethod("end").getReturnType() == void.class;
  }

  @Override
  @SuppressWarnings("unchecked")
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object receiver = invocation.receiver();
    if (invocation.operation() == Operation.RUN_HANDLER) {
      OpenRequest request = open.current();
      return request == null ? invocation.proceed() : request.runHandler(invocation);
    }
    if (invocation.operation() == Operation.GET_REQUEST_HANDLER) {
      Object set = invocation.proceed();
      return set instanceof Gate ? ((Gate) set).handler : set;
    }
    if (invocation.operation() == Operation.GET_REQUEST_STREAM) {
      if (routes.hasInboundRoutes()) {
        Log.unprotected("the inbound section has no effect on a Vert.x server's requestStream");
      }
      return null;
    }
    if (invocation.operation() == Operation.CLOSE_RESPONSE) {
      OpenRequest closed = open.withResponse(receiver);
      if (closed != null) {
        closed.responseIsOver();
      }
      return null;
    }
    Object handler = invocation.arguments()[0];
    if (invocation.operation() == Operation.SET_REQUEST_HANDLER) {
      return handler == null || hasServlets
          ? invocation.proceed()
          : invocation.proceed(receiver, new Gate((Handler<HttpServerRequest>) handler));
    }
    OpenRequest request = open.withResponse(receiver);
    // A response that has ended lets a handler be removed, but throws if it is given ours.
    return request == null || (handler == null && request.endIfAnswered())
        ? invocation.proceed()
        : invocation.proceed(
            receiver,
            invocation.operation() == Operation.SET_END_HANDLER
                ? request.noteEndBefore((Handler<Void>) handler)
                : request.noteHeadersAfter((Handler<Void>) handler));
  }

  private final class Gate implements Handler<HttpServerRequest> {
    private final Handler<HttpServerRequest> handler;

    Gate(Handler<HttpServerRequest> handler) {
      this.handler = handler;
    }

    @Override
    public void handle(HttpServerRequest request) {
      Verdict verdict = null;
      OpenRequest admitted = null;
      try {
        verdict = routes.hasInboundRoutes() ? admit(request) : null;
        if (verdict instanceof AdmittedRequest) {
          admitted = open.add((AdmittedRequest) verdict, request);
        }
      } catch (RuntimeException | LinkageError fault) {
        Log.fault("a request ran unprotected", fault);
        if (verdict instanceof AdmittedRequest) {
          ((AdmittedRequest) verdict).abandon();
        }
      }
      if (verdict instanceof Rejection) {
        reject(request, (Rejection) verdict);
      } else if (admitted != null) {
        admitted.serve(handler, request);
      } else {
        handler.handle(request);
      }
    }
  }

  private @Nullable Verdict admit(HttpServerRequest request) {
    if (isTooOld) {
      Log.unprotected("the inbound section has no effect on Vert.x before 4");
      return null;
    }
    // Another agent may put a handler of its own around ours, and the application set that again.
    return open.withResponse(request.response()) != null
        ? null
        : inboundGuard.admit(new VertxRequest(request));
  }

  private static void reject(HttpServerRequest request, Rejection rejection) {
    if (request.version() == HttpVersion.HTTP_1_1 && request.getHeader("Expect") != null) {
      // The client may hold back its body, and its next request would then be read as that.
      request.response().putHeader("Connection", "close");
    }
    request
        .response()
        .setStatusCode(rejection.status)
        .putHeader("Retry-After", rejection.retryAfterSeconds)
        .end();
  }
}
