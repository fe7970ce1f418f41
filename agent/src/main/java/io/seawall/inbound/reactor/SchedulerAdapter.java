package io.seawall.inbound.reactor;

import io.seawall.guard.Deadline;
import io.seawall.guard.route.Routes;
import io.seawall.inbound.InboundGuard;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;

/**
 * Gives the deadline in a subscriber's context to the blocking code that runs for it on a
 * scheduler. The thread that schedules it often knows of no request, as when a body arrives.
 */
public final class SchedulerAdapter implements Adapter {
  public SchedulerAdapter(Routes unused) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object subscriber = ((Scannable) invocation.receiver()).scanUnsafe(Scannable.Attr.ACTUAL);
    Deadline deadline =
        subscriber instanceof CoreSubscriber
            ? ((CoreSubscriber<?>) subscriber).currentContext().getOrDefault(Deadline.class, null)
            : null;
    return deadline == null
        ? invocation.proceed()
        : InboundGuard.proceedUnder(deadline.handedOff(), invocation);
  }
}
