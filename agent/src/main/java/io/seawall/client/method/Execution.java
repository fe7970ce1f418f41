package io.seawall.client.method;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.ThreadContext;
import io.seawall.client.socket.SocketWaits;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a method's own code, on the thread that makes this. */
final class Execution implements Supplier<Deadline> {
  final Guard guard;
  final Permit permit;
  final MethodThread thread;
  final RealMethod method;
  final @Nullable Execution outer;

  /** How long it may take under a policy that is enforced, or {@code NONE}. */
  final long allowanceNanos;

  private @Nullable Deadline cap;

  // Under the thread's lock.
  private @Nullable Overrun overrun;
  private boolean ended;

  Execution(Permit permit, RealMethod method, MethodThread thread) {
    this.permit = permit;
    this.method = method;
    this.thread = thread;
    guard = permit.guard;
    outer = thread.innermost;
    allowanceNanos = Math.min(permit.allowanceNanos(), guard.policy.timeout.idleNanos);
  }

  @Nullable Object run(MethodCall call) throws Throwable {
    thread.innermost = this;
    try {
      return allowanceNanos == NONE ? call.proceed(thread) : runTimed(call);
    } finally {
      thread.innermost = outer;
    }
  }

  private @Nullable Object runTimed(MethodCall call) throws Throwable {
    ThreadContext context = thread.context;
    Deadline heeded = permit.deadline();
    Deadline before = context.givenDeadline();
    // A deadline that is nearer than its own limits caps the calls inside already.
    if (heeded == null || heeded.nanosLeft(permit.start()) > allowanceNanos) {
      context.deferDeadline(this);
    }
    SocketWaits.Listener listener = SocketWaits.swap(context, thread);
    try {
      return call.proceed(thread);
    } finally {
      context.deferDeadline(null);
      context.swapDeadline(before);
      SocketWaits.swap(context, listener);
    }
  }

  /** The deadline of the calls inside it. */
  @Override
  public Deadline get() {
    cap = Deadline.ofAMethod(permit.start(), allowanceNanos, thread.context.deadline());
    return cap;
  }

  /** Begins to free the thread, unless the method has returned. */
  void expire(Problem timeout) {
    Overrun begun;
    synchronized (thread) {
      if (ended) {
        return;
      }
      // It comes again if memory ran out.
      begun = overrun != null ? overrun : new Overrun(this, timeout);
      overrun = begun;
    }
    begun.look();
  }

  /** Must follow {@link #run} wherever {@link #expire} may come. Null if that has not. */
  @Nullable Overrun end() {
    synchronized (thread) {
      ended = true;
      if (overrun != null) {
        overrun.end();
      }
      return overrun;
    }
  }

  /** Also by the timeout of a method around or within it, which runs out at the same time. */
  boolean wasStruck() {
    return allowanceNanos != NONE && thread.wasStruckSince(permit.start() + allowanceNanos);
  }

  /** Like {@link #wasStruck}, but also by an adapter. */
  boolean wasStopped() {
    return allowanceNanos != NONE && thread.wasStoppedSince(permit.start() + allowanceNanos);
  }

  /** After an end in time, the calls that it has left running are background work. */
  void releaseInnerCalls(boolean inTime) {
    if (cap != null && inTime) {
      cap.met();
    } else if (cap != null) {
      cap.abandoned();
    }
  }

  /**
   * Whether the thread is in a call that an adapter is going to end. That hides it from the
   * listener, which a timer may see late, and so looks again.
   */
  boolean isLeftToAnAdapter() {
    return thread.currentWait() == null && !thread.isTimed();
  }

  /** The overrun that forbids the use of this port, if any. */
  @Nullable Overrun objectorTo(int port) {
    return overrun != null && overrun.forbids(port) ? overrun : null;
  }
}
