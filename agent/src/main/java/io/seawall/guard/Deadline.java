package io.seawall.guard;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * When an incoming request must have been answered. It binds no call that begins after the request
 * has ended, and an answer in time lifts it from the calls in flight: those are background work.
 */
public final class Deadline {
  private enum Phase {
    OPEN,
    /** The request ended late, or its caller left. Calls in flight are still cut. */
    CLOSED,
    LIFTED
  }

  private final long end;
  private final long configuredNanos;

  /** Itself, if it is the handed-off one. */
  private final Deadline handedOff;

  /** What a task or a virtual thread gets that is made under it. */
  private final @Nullable Deadline forTasks;

  private volatile Phase phase = Phase.OPEN;
  private volatile @Nullable BooleanSupplier answerHasBegun;

  /** {@code lengthNanos} is the configured time, or the less that the caller's header allows. */
  public Deadline(long start, long lengthNanos, long configuredNanos) {
    this.end = start + lengthNanos;
    this.configuredNanos = configuredNanos;
    handedOff = new Deadline(this);
    forTasks = handedOff;
  }

  private Deadline(long start, long lengthNanos, @Nullable Deadline forTasks) {
    end = start + lengthNanos;
    configuredNanos = lengthNanos;
    handedOff = new Deadline(this);
    this.forTasks = forTasks;
  }

  private Deadline(Deadline own) {
    end = own.end;
    configuredNanos = own.configuredNanos;
    handedOff = this;
    forTasks = this;
  }

  /** The time of a named method, for the calls on its thread. Its tasks keep the request's. */
  public static Deadline ofAMethod(long start, long lengthNanos, @Nullable Deadline outer) {
    return new Deadline(start, lengthNanos, outer == null ? null : outer.forTasks);
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isOfAMethod() {
    return forTasks != handedOff;
  }

  public @Nullable Deadline forTasks() {
    return forTasks;
  }

  /** The same time for a task on another thread, which the request may or may not wait for. */
  public Deadline handedOff() {
    return handedOff;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isHandedOff() {
    return handedOff == this;
  }

  /** Whether it may yet bind a call. */
  public boolean isOpen() {
    return phase == Phase.OPEN;
  }

  /** Whether it caps a call that begins now. A task's write may be all that the task is for. */
  public boolean binds(boolean reads) {
    if (!reads && isHandedOff()) {
      return false;
    }
    BooleanSupplier begun = answerHasBegun;
    if (begun != null && begun.getAsBoolean()) {
      lift();
    }
    return isOpen();
  }

  public boolean isLifted() {
    return phase == Phase.LIFTED;
  }

  /** {@code NONE} once it is lifted. */
  public long nanosLeft(long now) {
    return isLifted() ? NONE : end - now;
  }

  /**
   * For a server that does not say when its answer begins. The request or its tasks may go on to
   * feed that answer for hours, as for an event stream, so they ask before each call.
   */
  public void liftWhen(BooleanSupplier begun) {
    answerHasBegun = begun;
    handedOff.answerHasBegun = begun;
  }

  /** The request's answer has begun, or is complete. */
  public void answered(long now) {
    if (end - now > 0) {
      met();
    } else {
      abandoned();
    }
  }

  /** The work has ended in time. */
  public void met() {
    lift();
    handedOff.lift();
  }

  /** Nobody waits for the request's answer any more. */
  public void abandoned() {
    close(Phase.CLOSED);
    handedOff.close(Phase.CLOSED);
  }

  /**
   * Whether it has cut off work that had under half the configured time, such as a call that began
   * with 100 ms left of 2 s. That must not count against the destination, or any caller could open
   * a breaker for all others by asking for a 1 ms deadline in its header.
   */
  public boolean cutShort(long workStart, long now) {
    return nanosLeft(now) <= 0
        && (configuredNanos == NONE || nanosLeft(workStart) < configuredNanos / 2);
  }

  private void lift() {
    close(Phase.LIFTED);
  }

  private void close(Phase last) {
    // A task may outlive its request for long, and must not keep the server's response.
    if (answerHasBegun != null) {
      answerHasBegun = null;
    }
    if (phase == Phase.OPEN) {
      phase = last;
    }
  }
}
