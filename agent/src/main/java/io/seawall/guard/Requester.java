package io.seawall.guard;

import io.seawall.jvm.trace.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of who made a call. Any thread may ask, so the answers take no lock. */
public interface Requester {
  /** For a problem that the calling thread itself reports. */
  Requester THIS_THREAD =
      new Requester() {
        @Override
        public Thread blockedThread() {
          return Thread.currentThread();
        }
      };

  /** The thread that is inside the call now, if any. */
  @Nullable Thread blockedThread();

  /** The class that made it, where that is known without a look at a stack. */
  default @Nullable String callSite() {
    return null;
  }

  /** Told by its hook, or by a meter that has sampled this very call. */
  default void madeBy(@Nullable String className) {}

  /** The part of the blocked thread's stack that led to the call. Both are innermost first. */
  default List<String> callersAmong(List<String> frames) {
    return frames;
  }

  /** The trace that it was made in, if it has kept that. It then sees to the flush. */
  default @Nullable Trace trace() {
    return null;
  }

  /** Whether it blocks another call that has a place in the same bulkhead, as a login may. */
  default boolean borrowsAPlace() {
    return false;
  }

  /** Whether it goes on while its thread turns to other calls. */
  default boolean isAsynchronous() {
    return false;
  }
}
