package io.seawall.client.okhttp.adapter;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.socket.Dialer;
import io.seawall.instrument.hook.Invocation;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Takes an attempt's dialer to the threads on which OkHttp 5 races its connects. */
final class RacingConnects {
  /** Held weakly, since a dialer leads to its call and so to the plan. */
  private final WeakIdentityMap<Object, Reference<Dialer>> byPlan = new WeakIdentityMap<>();

  /** Stands in for a plan's {@code isReady}, which is false if it has yet to connect. */
  @Nullable Object plan(Invocation invocation) throws Throwable {
    Object ready = invocation.proceed();
    Dialer dialer = Dialer.of(invocation.context());
    if (dialer != null && Boolean.FALSE.equals(ready) && dialer.owner instanceof OkHttpAttempt) {
      ((OkHttpAttempt) dialer.owner).racesConnects();
      byPlan.put(invocation.receiver(), new WeakReference<>(dialer));
    }
    return ready;
  }

  @Nullable Object connect(Invocation invocation) throws Throwable {
    Reference<Dialer> planned = byPlan.remove(invocation.receiver());
    return Dialer.proceedWith(planned == null ? null : planned.get(), invocation);
  }
}
