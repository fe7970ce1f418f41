package io.seawall.client.apacheasync;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.apacheasync.AsyncHooks.Operation;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Notes which node Elasticsearch's or OpenSearch's client takes for a request, and keeps it from
 * marking that node as dead for a failure that says nothing about it.
 */
public final class NodeAdapter implements Adapter {
  /**
   * By node, such failures that its client has yet to hear of. A count is enough, since the client
   * treats all failures alike, on whichever thread it learns of them.
   */
  private static final WeakIdentityMap<Object, AtomicInteger> EXCUSES = new WeakIdentityMap<>();

  public NodeAdapter(Routes routes) {}

  static void excuse(Object node) {
    EXCUSES.getOrCreate(node, AtomicInteger::new).incrementAndGet();
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    AsyncThread thread = AsyncThread.of(invocation);
    switch ((Operation) invocation.operation()) {
      case NODE_FAILS:
        AtomicInteger excuses = EXCUSES.get(invocation.arguments()[0]);
        thread.sparesNode =
            excuses != null && excuses.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
        return null;
      case MARK_DEAD:
        return thread.sparesNode ? null : invocation.proceed();
      case TELL_DEAD:
        boolean spared = thread.sparesNode;
        thread.sparesNode = false;
        return spared ? null : invocation.proceed();
      default:
        Object next = invocation.proceed();
        if (next != null && next.getClass().getName().endsWith(".Node")) {
          thread.took(next, (Iterator<?>) invocation.receiver());
        }
        return next;
    }
  }
}
