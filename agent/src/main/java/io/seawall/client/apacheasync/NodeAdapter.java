package io.seawall.client.apacheasync;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Notes the iterator from which Elasticsearch's or OpenSearch's client takes a request's node. */
public final class NodeAdapter implements Adapter {
  public NodeAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object next = invocation.proceed();
    if (next != null && next.getClass().getName().endsWith(".Node")) {
      AsyncThread.of(invocation).tookNodeFrom((Iterator<?>) invocation.receiver());
    }
    return next;
  }
}
