package io.seawall.client.redis;

import io.seawall.call.ThreadContext;
import io.seawall.client.NamedField;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** What a thread is doing in Spring Data's use of Lettuce. */
public final class SpringThread {
  private static final NamedField PIPELINED = new NamedField("isPipelined");
  private static final NamedField CLOSED = new NamedField("isClosed");
  private static final ThreadContext.Key<SpringThread> KEY =
      new ThreadContext.Key<SpringThread>() {
        @Override
        protected SpringThread create(ThreadContext context) {
          return new SpringThread();
        }
      };

  /** How many connects for a shared connection had timed out when it last asked for one. */
  public int failuresBeforeAsking = Integer.MAX_VALUE;

  /** Each connection is asked, since not every pipeline is closed in the same way. */
  private final List<WeakReference<Object>> connections = new ArrayList<>(0);

  private SpringThread() {}

  public static SpringThread of(ThreadContext context) {
    return context.get(KEY);
  }

  public void openingPipeline(Object connection) {
    if (hasOpenPipeline()) {
      connections.removeIf(known -> known.get() == connection);
    }
    connections.add(new WeakReference<>(connection));
  }

  public boolean hasOpenPipeline() {
    for (int i = connections.size() - 1; i >= 0; i--) {
      Object connection = connections.get(i).get();
      if (Boolean.TRUE.equals(PIPELINED.of(connection))
          && !Boolean.TRUE.equals(CLOSED.of(connection))) {
        return true;
      }
      connections.remove(i);
    }
    return false;
  }
}
