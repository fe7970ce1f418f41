package io.seawall.call;

import io.seawall.guard.Deadline;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server that knows by a context of its own which request a thread is working for. */
public abstract class DeadlineSource {
  /** Held weakly, since a source belongs to an application that may be redeployed. */
  private static volatile List<WeakReference<DeadlineSource>> sources = Collections.emptyList();

  private volatile boolean registered;

  /** The deadline of the request whose context this thread is in, or else the task's. */
  protected abstract @Nullable Deadline deadlineInPlaceOf(@Nullable Deadline ofTheTask);

  /** From here on, it is asked before each call. */
  protected final void register() {
    if (registered) {
      return;
    }
    synchronized (DeadlineSource.class) {
      if (!registered) {
        List<WeakReference<DeadlineSource>> next = new ArrayList<>(sources);
        next.removeIf(source -> source.get() == null);
        next.add(new WeakReference<>(this));
        sources = next;
        registered = true;
      }
    }
  }

  public static @Nullable Deadline ask(@Nullable Deadline ofTheTask) {
    List<WeakReference<DeadlineSource>> all = sources;
    Deadline deadline = ofTheTask;
    for (int i = 0; i < all.size(); i++) {
      DeadlineSource source = all.get(i).get();
      deadline = source == null ? deadline : source.deadlineInPlaceOf(deadline);
    }
    return deadline;
  }
}
