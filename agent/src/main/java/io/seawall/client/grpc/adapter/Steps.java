package io.seawall.client.grpc.adapter;

import io.grpc.ClientCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the application does to a call after starting it. Each step goes to the real call, and is
 * kept if one is yet to come. None runs under the lock, since it may run the application's code.
 */
final class Steps {
  private final boolean keepsAll;
  private final List<Consumer<ClientCall<Object, ?>>> kept = new ArrayList<>();
  private volatile @Nullable ClientCall<Object, ?> real;

  /** The call that is to get the steps. An attempt may be over before it has caught up. */
  private @Nullable ClientCall<Object, ?> wanted;

  Steps(boolean keepsAll) {
    this.keepsAll = keepsAll;
  }

  @Nullable ClientCall<Object, ?> real() {
    return real;
  }

  void take(Consumer<ClientCall<Object, ?>> step) {
    ClientCall<Object, ?> on;
    synchronized (this) {
      on = real;
      if (keepsAll || on == null) {
        kept.add(step);
      }
    }
    try {
      if (on != null) {
        step.accept(on);
      }
    } catch (IllegalStateException refused) {
      // Unless our timeout has just cancelled that call, this is the application's own mistake.
      if (real == on) {
        throw refused;
      }
    }
  }

  /** Keeps the steps for this call, until it has been started. */
  synchronized void turnTo(ClientCall<Object, ?> next) {
    wanted = next;
    real = null;
  }

  /** Takes the steps so far on a call that has been started, and sends later ones to it. */
  void catchUp(ClientCall<Object, ?> started) {
    for (int next = 0; ; next++) {
      Consumer<ClientCall<Object, ?>> step;
      synchronized (this) {
        if (wanted != started) {
          return;
        }
        if (next == kept.size()) {
          real = started;
          return;
        }
        step = kept.get(next);
      }
      try {
        step.accept(started);
      } catch (RuntimeException refused) {
        started.cancel("The call refused a step", refused);
      }
    }
  }

  /** Sends no more steps to this call. */
  synchronized void leave(ClientCall<Object, ?> ended) {
    if (wanted == ended) {
      wanted = null;
      real = null;
    }
  }
}
