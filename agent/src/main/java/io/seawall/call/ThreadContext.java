package io.seawall.call;

import io.seawall.guard.Deadline;
import io.seawall.guard.Watchdog;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent keeps for a thread, behind its only thread-local. Between calls it refers to
 * nothing of the application, so a pooled thread keeps no redeployed application in memory.
 */
public final class ThreadContext {
  private static final AtomicInteger KEYS = new AtomicInteger();
  private static final Object[] NO_STATES = {};
  private static final Deadline[] NO_DEADLINES = {};

  /**
   * A new thread inherits a socket scope, since a driver may log in on a thread of its own, and
   * perhaps a deadline.
   */
  private static final ThreadLocal<ThreadContext> CURRENT =
      new InheritableThreadLocal<ThreadContext>() {
        @Override
        protected ThreadContext initialValue() {
          return new ThreadContext(null);
        }

        @Override
        protected ThreadContext childValue(ThreadContext parent) {
          ThreadContext child =
              new ThreadContext(parent.sockets == null ? null : parent.sockets.ofNewThread());
          Deadline deadline = parent.deadline();
          child.deadline = deadline == null ? null : deadline.forTasks();
          child.inheritsDeadline = deadline != null;
          return child;
        }
      };

  /** Names the state that one part of the agent keeps for each thread, such as JDBC's. */
  public abstract static class Key<T> {
    private final int index = KEYS.getAndIncrement();

    protected abstract T create(ThreadContext context);
  }

  /**
   * The innermost {@code Invocation}, which links to the outer ones. It has a field and no {@link
   * Key}, since every hooked call reads it twice.
   */
  public @Nullable Object invocation;

  final @Nullable SocketScope inheritedSockets;
  private @Nullable SocketScope sockets;
  private @Nullable Attempt<?> attempt;
  private @Nullable Object dialer;
  private @Nullable Object socketListener;
  private boolean servesRequest;
  private @Nullable Deadline deadline;
  private boolean inheritsDeadline;
  private @Nullable Supplier<Deadline> deferredDeadline;

  /** The deadlines to put back after the tasks that it is running, one within the other. */
  private @Nullable Deadline[] outerDeadlines = NO_DEADLINES;

  private int tasks;
  private boolean worksForAgent;
  private boolean worksForFleet;
  private @Nullable Clock clock;
  private @Nullable BareWait bareWait;
  private @Nullable Object[] states = NO_STATES;

  private ThreadContext(@Nullable SocketScope inherited) {
    inheritedSockets = inherited;
    sockets = inherited;
  }

  /** A hooked call has it at hand already, in its {@code Invocation}. */
  public static ThreadContext current() {
    return CURRENT.get();
  }

  /** Whether it is inside an incoming request, which passes several hooks but counts once. */
  public boolean servesRequest() {
    return servesRequest;
  }

  public void enterRequest() {
    servesRequest = true;
  }

  public void leaveRequest() {
    servesRequest = false;
  }

  /** That of the request that this thread works for, whether or not it binds a call. */
  public @Nullable Deadline deadline() {
    Deadline given = givenDeadline();
    return given == null || given.isHandedOff() ? DeadlineSource.ask(given) : given;
  }

  /** The deadline that caps a call which begins now. {@code reads} is whether it only reads. */
  public @Nullable Deadline deadline(boolean reads) {
    Deadline current = deadline();
    return current != null && current.binds(reads) ? current : null;
  }

  /** The time of the named method that this thread is in, for a call that heeds no other. */
  public @Nullable Deadline deadlineOfAMethod() {
    Deadline given = givenDeadline();
    return given != null && given.isOfAMethod() ? given : null;
  }

  /** Makes the next deadline only if someone asks for it. Null calls that off. */
  public void deferDeadline(@Nullable Supplier<Deadline> next) {
    deferredDeadline = next;
  }

  /** Returns the deadline before, to be put back in a {@code finally}. */
  public @Nullable Deadline swapDeadline(@Nullable Deadline next) {
    Deadline before = givenDeadline();
    deadline = next;
    return before;
  }

  /** Counts first, so that {@link #leaveTask} stays in step if memory runs out. */
  void enterTask() {
    int level = tasks++;
    if (level >= outerDeadlines.length) {
      outerDeadlines = Arrays.copyOf(outerDeadlines, 2 * level + 4);
    }
    outerDeadlines[level] = givenDeadline();
  }

  void leaveTask() {
    if (tasks > 0 && --tasks < outerDeadlines.length) {
      deadline = outerDeadlines[tasks];
    }
  }

  /**
   * The attempt for which this thread is inside a client, and to which that client's hooks report.
   */
  public @Nullable Attempt<?> attempt() {
    return attempt;
  }

  /** Returns the attempt before, to be put back in a {@code finally}. */
  public @Nullable Attempt<?> swapAttempt(@Nullable Attempt<?> next) {
    Attempt<?> before = attempt;
    attempt = next;
    return before;
  }

  /** The scope that is credited with the sockets that this thread connects. */
  public @Nullable SocketScope sockets() {
    return sockets == null || sockets.isOver() ? null : sockets;
  }

  /** Returns the scope before, to be put back in a {@code finally}. */
  public @Nullable SocketScope swapSockets(@Nullable SocketScope next) {
    SocketScope before = sockets;
    sockets = next;
    return before;
  }

  /** The {@code Dialer} of the attempt for which this thread looks up names and connects. */
  public @Nullable Object dialer() {
    return dialer != null || sockets == null || sockets != inheritedSockets
        ? dialer
        : sockets.dialer();
  }

  /** Returns the dialer before, to be put back in a {@code finally}. */
  public @Nullable Object swapDialer(@Nullable Object next) {
    Object before = dialer;
    dialer = next;
    return before;
  }

  /** The {@code SocketWaits.Listener} that hears on which socket this thread waits. */
  public @Nullable Object socketListener() {
    return socketListener;
  }

  /** Returns the listener before, to be put back in a {@code finally}. */
  public @Nullable Object swapSocketListener(@Nullable Object next) {
    Object before = socketListener;
    if (before != next) {
      socketListener = next;
    }
    return before;
  }

  /** Whether its calls are the agent's own, such as a driver's cancel, and so are not guarded. */
  public boolean worksForAgent() {
    return worksForAgent;
  }

  /** For a thread of the agent's, and for good. */
  public void workForAgent() {
    worksForAgent = true;
  }

  /** Whether its sockets lead to the fleet's Redis, which not even a drill stalls. */
  public boolean worksForFleet() {
    return worksForFleet;
  }

  /** For good. It leaves the scope that it has inherited if a call happened to start it. */
  public void workForFleet() {
    worksForAgent = true;
    worksForFleet = true;
    sockets = null;
  }

  @SuppressWarnings("unchecked")
  public <T> T get(Key<T> key) {
    Object known = key.index < states.length ? states[key.index] : null;
    return known != null ? (T) known : create(key);
  }

  public BareWait bareWait() {
    if (bareWait == null) {
      bareWait = new BareWait();
    }
    return bareWait;
  }

  public static boolean isOnAVirtualThread() {
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
  }

  /** Reused, since an alarm that the watchdog already knows is cheaper to arm. */
  Clock freeClock(Watchdog watchdog) {
    if (clock == null || !clock.isFreeFor(watchdog)) {
      clock = new Clock(watchdog);
    }
    return clock;
  }

  /**
   * A virtual thread is one task. Another thread that a request happens to start, such as an event
   * loop, goes on to work for others. The parent cannot tell which kind it is making.
   */
  public @Nullable Deadline givenDeadline() {
    if (inheritsDeadline) {
      inheritsDeadline = false;
      if (!isOnAVirtualThread()) {
        deadline = null;
      }
    }
    Supplier<Deadline> deferred = deferredDeadline;
    if (deferred != null) {
      deferredDeadline = null;
      deadline = deferred.get();
    }
    return deadline;
  }

  private <T> T create(Key<T> key) {
    T created = key.create(this);
    states = Arrays.copyOf(states, KEYS.get());
    states[key.index] = created;
    return created;
  }
}
