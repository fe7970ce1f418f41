package io.seawall.inbound.grpc.adapter;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.seawall.guard.route.Routes;
import io.seawall.inbound.InboundGuard;
import io.seawall.inbound.grpc.GrpcServerHooks.Operation;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * Meets calls to gRPC's server. It names no class of gRPC's but {@code Context}, which tracing
 * libraries use without the rest.
 */
public final class GrpcServerAdapter implements Adapter {
  private final Routes routes;
  private final InboundGuard inboundGuard;
  private final ContextDeadlines deadlines = new ContextDeadlines();
  private volatile boolean hasWarned;

  public GrpcServerAdapter(Routes routes) {
    this.routes = routes;
    inboundGuard = new InboundGuard(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() == Operation.FORK) {
      return deadlines.withoutDeadline((Context) requireNonNull(invocation.proceed()));
    }
    if (routes.hasInboundRoutes(Protocol.GRPC)) {
      return invocation.proceed(
          invocation.receiver(),
          GuardedHandler.around(invocation.arguments()[0], inboundGuard, deadlines));
    }
    if (!hasWarned && routes.hasInboundRoutes()) {
      hasWarned = true;
      Log.once("the inbound section has no effect on gRPC's server: no match names protocol: grpc");
    }
    return invocation.proceed();
  }
}
