package io.seawall.client.http;

import io.seawall.client.WeakIdentityMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls through one client that we have not answered yet. The client does not know those that
 * wait for a permit or a retry, so closing it or cancelling all its calls would miss them.
 */
public final class OpenCalls<E> {
  private final Set<E> calls = new HashSet<>();
  private @Nullable Runnable whenNone;

  /** Finds each client's. */
  public static final class Index<E> {
    private final WeakIdentityMap<Object, OpenCalls<E>> byClient = new WeakIdentityMap<>();

    public OpenCalls<E> of(Object client) {
      return byClient.getOrCreate(client, OpenCalls::new);
    }
  }

  public synchronized void add(E call) {
    calls.add(call);
  }

  public void remove(E call) {
    Runnable due = null;
    synchronized (this) {
      if (calls.remove(call) && calls.isEmpty()) {
        due = whenNone;
        whenNone = null;
      }
    }
    if (due != null) {
      due.run();
    }
  }

  public synchronized List<E> all() {
    return new ArrayList<>(calls);
  }

  /**
   * Leaves the action for when the last call ends. Returns false, and drops it, if none is open.
   */
  public synchronized boolean closeLater(Runnable close) {
    whenNone = calls.isEmpty() ? null : close;
    return whenNone != null;
  }

  public synchronized boolean isClosing() {
    return whenNone != null;
  }
}
