package io.seawall.client.redis;

import io.seawall.call.ThreadContext;
import io.seawall.client.NamedField;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Knows whether a thread has a pipeline of Spring Data's open on Lettuce. */
public final class SpringPipeline {
  private static final NamedField PIPELINED = new NamedField("isPipelined");
  private static final NamedField CLOSED = new NamedField("isClosed");
  private static final ThreadContext.Key<SpringPipeline> KEY =
      new ThreadContext.Key<SpringPipeline>() {
        @Override
        protected SpringPipeline create(ThreadContext context) {
          return new SpringPipeline();
        }
      };

  /** Each connection is asked, since not every pipeline is closed in the same way. */
  private final List<WeakReference<Object>> connections = new ArrayList<>(0);

  private SpringPipeline() {}

  public static SpringPipeline of(ThreadContext context) {
    return context.get(KEY);
  }

  public void opening(Object connection) {
    if (isOpen()) {
      connections.removeIf(known -> known.get() == connection);
    }
    connections.add(new WeakReference<>(connection));
  }

  public boolean isOpen() {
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
