package io.seawall.client.grpc.adapter;

import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Listens to one real call for the application, whose listener must get one callback at a time,
 * those of one attempt only, and the close last.
 */
final class Relay<A> extends ClientCall.Listener<A> {
  private final ClientCall.Listener<A> application;
  private final Callbacks callbacks;
  private final Consumer<Ending> attempt;
  private boolean hasPassedOn;
  private boolean cutOff;

  /** Whether the real call will call back no more. */
  private volatile boolean done;

  private @Nullable Ending own;
  private @Nullable Ending decided;
  private boolean yieldsToAnAnswer;

  Relay(ClientCall.Listener<A> application, Callbacks callbacks, Consumer<Ending> attempt) {
    this.application = application;
    this.callbacks = callbacks;
    this.attempt = attempt;
  }

  @Override
  public void onHeaders(Metadata headers) {
    if (passesOn()) {
      application.onHeaders(headers);
    }
  }

  @Override
  public void onMessage(A message) {
    if (passesOn()) {
      application.onMessage(message);
    }
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    Ending real = new Ending(status, trailers);
    try {
      attempt.accept(real);
    } finally {
      Ending last;
      synchronized (this) {
        done = true;
        own = real;
        last = outcome();
      }
      if (last != null) {
        application.onClose(last.status, last.trailers);
      }
    }
  }

  /**
   * A blocking stub runs no task after the close. At a deadline, gRPC 1.30 may still queue one for
   * a late message, whose buffer would leak.
   */
  Executor outlasting(Executor ofTheStub) {
    return task -> {
      if (done) {
        task.run();
      } else {
        ofTheStub.execute(task);
      }
    };
  }

  synchronized void neverStarted() {
    done = true;
  }

  /** Makes way for another attempt. Returns false if the application has seen part of this one. */
  synchronized boolean cutOff() {
    cutOff = !hasPassedOn;
    return cutOff;
  }

  /** Closes the application's listener, as soon as the real call has closed this one. */
  void close(Ending ending, boolean unlessAnswered) {
    Ending last;
    synchronized (this) {
      decided = ending;
      yieldsToAnAnswer = unlessAnswered;
      last = done ? outcome() : null;
    }
    if (last != null) {
      callbacks.close(application, last);
    }
  }

  private @Nullable Ending outcome() {
    return yieldsToAnAnswer && !cutOff && own != null && own.status.isOk() ? own : decided;
  }

  /** gRPC 1.30 can deliver a message after the close of a call that it has cancelled. */
  private synchronized boolean passesOn() {
    boolean passes = !cutOff && !done;
    hasPassedOn |= passes;
    return passes;
  }
}
