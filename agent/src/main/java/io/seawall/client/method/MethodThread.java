package io.seawall.client.method;

import static java.util.Objects.requireNonNull;

import io.seawall.call.ThreadContext;
import io.seawall.call.TimedMethod;
import io.seawall.client.socket.SocketWaits;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Invocation;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The named methods that one thread is in, and what it waits for. Its lock orders what a timer does
 * to the thread. Between calls it keeps nothing of the application.
 */
final class MethodThread implements SocketWaits.Listener, TimedMethod {
  private static final ThreadContext.Key<MethodThread> KEY =
      new ThreadContext.Key<MethodThread>() {
        @Override
        protected MethodThread create(ThreadContext context) {
          return new MethodThread(context);
        }
      };

  final ThreadContext context;
  final Thread thread = Thread.currentThread();

  @Nullable Execution innermost;
  boolean binds;

  /** The policy whose client has this thread for its own work, if any. */
  @Nullable String exemptFrom;

  /** The method that the agent is calling, and whose prologue must therefore stand aside once. */
  @Nullable String entering;

  /** The innermost that it works in. */
  volatile @Nullable SshChannel sshChannel;

  /** When a timeout last ended something that the thread did, if one ever has. */
  @Nullable Long lastBlow;

  /** When a timeout last found it in a call that an adapter was about to end. */
  @Nullable Long lastLeftToAnAdapter;

  private @Nullable Wait wait;

  /** Made when a method first overruns. */
  private @Nullable Interrupts interrupts;

  private MethodThread(ThreadContext context) {
    this.context = context;
  }

  static MethodThread current() {
    return ThreadContext.current().get(KEY);
  }

  @SuppressWarnings("ReferenceEquality") // Both are the same constant.
  boolean isEntering(String method) {
    if (entering != method) {
      return false;
    }
    entering = null;
    return true;
  }

  /** A second permit could wait for the first for ever, and would count one call twice. */
  boolean holds(Guard guard) {
    for (Execution each = innermost; each != null; each = each.outer) {
      // By name, since a reload may have replaced the guard.
      if (each.guard.destination.equals(guard.destination)
          && each.guard.policy.name.equals(guard.policy.name)) {
        return true;
      }
    }
    return guard.policy.name.equals(exemptFrom);
  }

  synchronized Interrupts interrupts() {
    if (interrupts == null) {
      interrupts = new Interrupts(this);
    }
    return interrupts;
  }

  boolean isTimed() {
    return SocketWaits.listenerOf(context) == this;
  }

  @Override
  public Watchdog watchdog() {
    return requireNonNull(innermost).guard.watchdog;
  }

  @Override
  public void begins(Closeable socket) throws IOException {
    Wait next = new Wait(socket, (Invocation) context.invocation, watchdog().now());
    Overrun objector;
    synchronized (this) {
      // PostgreSQL's driver answers each timeout by reading the closed socket again.
      objector = isOverdue() && !next.isEnding() ? objectorTo(next.port()) : null;
      if (objector == null) {
        begin(next);
        return;
      }
    }
    next.end();
    throw new SocketTimeoutException(objector.timeout().message());
  }

  @Override
  public @Nullable SocketTimeoutException ends() {
    Problem timeout = callEnds();
    return timeout == null ? null : new SocketTimeoutException(timeout.message());
  }

  @Override
  public synchronized void callBegins(Runnable cancel, boolean isDelicate) {
    begin(new Wait(cancel, isDelicate, watchdog().now()));
  }

  @Override
  public synchronized @Nullable Problem callEnds() {
    Overrun ender = requireNonNull(wait).endedBy;
    wait = wait.outer;
    return ender == null ? null : ender.timeout();
  }

  @Override
  public synchronized @Nullable Problem objection() {
    Overrun objector = objectorTo(Wait.DATABASE);
    return objector == null ? null : objector.timeout();
  }

  synchronized @Nullable Wait currentWait() {
    return wait;
  }

  /** The lock waits for a timer that has woken the thread and has yet to record that. */
  synchronized boolean wasStruckSince(long time) {
    return isSince(lastBlow, time);
  }

  /** Like {@link #wasStruckSince}, but also by an adapter. */
  synchronized boolean wasStoppedSince(long time) {
    return isSince(lastBlow, time) || isSince(lastLeftToAnAdapter, time);
  }

  private static boolean isSince(@Nullable Long event, long time) {
    return event != null && event - time >= 0;
  }

  private void begin(Wait next) {
    next.outer = wait;
    wait = next;
    if (interrupts != null) {
      // It would close a virtual thread's socket.
      interrupts.takeBack();
    }
  }

  private boolean isOverdue() {
    return interrupts != null && interrupts.isWatching();
  }

  private @Nullable Overrun objectorTo(int port) {
    for (Execution each = innermost; each != null; each = each.outer) {
      Overrun objector = each.objectorTo(port);
      if (objector != null) {
        return objector;
      }
    }
    return null;
  }
}
