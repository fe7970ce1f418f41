package io.seawall.client.apacheasync;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Resends;
import io.seawall.client.http.TimedOutWrite;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.Callers;
import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Destination;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Where a request comes from. A search engine's client makes a new call for each node that it
 * tries, often on an I/O thread, and all of them have the origin of the first.
 */
public final class Origin {
  /** By the iterator over a request's nodes. */
  private static final WeakIdentityMap<Iterator<?>, Origin> FIRST = new WeakIdentityMap<>();

  final @Nullable Deadline deadline;

  /** Null unless a policy matches by class. */
  private final Class<?> @Nullable [] callers;

  private final @Nullable Object node;
  private final @Nullable Iterator<?> nodes;

  private Origin(
      @Nullable Deadline deadline,
      Class<?> @Nullable [] callers,
      @Nullable Object node,
      @Nullable Iterator<?> nodes) {
    this.deadline = deadline;
    this.callers = callers;
    this.node = node;
    this.nodes = nodes;
  }

  /** That of the request which this thread is giving to the client. */
  public static Origin of(Invocation invocation, Routes routes) {
    AsyncThread thread = AsyncThread.of(invocation);
    Iterator<?> nodes = thread.takeNodes();
    Object node = nodes == null ? null : thread.node();
    Origin first = nodes == null ? null : FIRST.get(nodes);
    if (first != null) {
      return new Origin(first.deadline, first.callers, node, nodes);
    }
    Deadline deadline = invocation.context().deadline();
    Class<?>[] callers = routes.namesAnyClass() ? callersOnThisThread() : null;
    if (nodes != null && (deadline != null || callers != null)) {
      FIRST.put(nodes, new Origin(deadline, callers, null, null));
    }
    return new Origin(deadline, callers, node, nodes);
  }

  private static Class<?>[] callersOnThisThread() {
    Class<?>[] callers = Callers.onThisThread();
    for (Class<?> caller : callers) {
      if (caller.getName().startsWith("reactor.core.")) {
        Log.unprotected(
            "a policy that matches by class can miss calls that Reactor makes through Apache's"
                + " asynchronous clients");
        break;
      }
    }
    return callers;
  }

  /** Null if the request is to be left alone. */
  public @Nullable Guard guard(Routes routes, Destination to, String method, String path) {
    HttpThread.beginsRequest(method);
    return routes.to(to).guardFor(callers, method, path);
  }

  /**
   * The request was rejected by a limit, or had too little of its deadline. Its client would shun a
   * healthy node for a minute, and so crowd the others.
   */
  void excuseNode() {
    if (node != null) {
      NodeAdapter.excuse(node);
    }
  }

  /**
   * After our timeout, takes its other nodes away from a request that must not arrive twice. Its
   * client then reports the timeout, and marks only the slow node as dead. Rejecting the resends
   * would have it mark them all.
   */
  void timedOut(AsyncAttempt last, String method, String path) {
    if (nodes == null || last.trail.isBeforeFirstRequest()) {
      return;
    }
    TimedOutWrite write = Resends.behind(last.timeoutException());
    boolean isSearch = method.equals("POST") && SearchPaths.isRead(path);
    if (SearchPaths.isScroll(path) || (write != null && !write.hasIdempotencyKey() && !isSearch)) {
      while (nodes.hasNext()) {
        nodes.next();
      }
    }
  }
}
