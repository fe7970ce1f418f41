package io.seawall.client.apacheasync;

import io.seawall.call.ThreadContext;
import io.seawall.instrument.hook.Invocation;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * What one hook leaves for the next on the same thread. The references are weak, since no hook is
 * sure to come and clear them.
 */
public final class AsyncThread {
  private static final ThreadContext.Key<AsyncThread> KEY =
      new ThreadContext.Key<AsyncThread>() {
        @Override
        protected AsyncThread create(ThreadContext context) {
          return new AsyncThread();
        }
      };

  /** Whether the failure that a search engine's client is now noting is none of the node's. */
  boolean sparesNode;

  private @Nullable WeakReference<Object> node;
  private @Nullable WeakReference<Iterator<?>> nodes;
  private @Nullable WeakReference<Object> lease;

  private AsyncThread() {}

  public static AsyncThread of(Invocation invocation) {
    return invocation.context().get(KEY);
  }

  void took(Object next, Iterator<?> rest) {
    node = new WeakReference<>(next);
    nodes = new WeakReference<>(rest);
  }

  /** The node that a search engine's client has last taken on this thread. */
  @Nullable Object node() {
    return node == null ? null : node.get();
  }

  /** The nodes that a search engine's client has left for the request that it now makes. */
  @Nullable Iterator<?> takeNodes() {
    WeakReference<Iterator<?>> taken = nodes;
    nodes = null;
    return taken == null ? null : taken.get();
  }

  /** HttpAsyncClient 4's pool turns to this request for a connection. */
  public void serves(Object next) {
    lease = new WeakReference<>(next);
  }

  public @Nullable Object lease() {
    return lease == null ? null : lease.get();
  }
}
