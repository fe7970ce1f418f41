package io.seawall.instrument.hook;

import static java.util.Objects.requireNonNull;

import io.seawall.call.ThreadContext;
import org.jspecify.annotations.Nullable;

/**
 * One hooked call on this thread. Each thread reuses its invocations, so that a call allocates
 * nothing; an adapter must not keep one after it returns.
 */
public final class Invocation implements Action {
  private static final Object[] NO_ARGUMENTS = {};

  private final ThreadContext context;
  private final @Nullable Invocation outer;
  private @Nullable Invocation inner;

  @SuppressWarnings("NullAway.Init")
  private Target target;

  @SuppressWarnings("NullAway.Init")
  private Object receiver;

  private Object @Nullable [] arguments;
  private @Nullable String site;

  /** The object whose real method is running, and whose prologues must therefore stand aside. */
  private @Nullable Object running;

  /** What {@link #stateOf} gave last. */
  private ThreadContext.@Nullable Key<?> stateKey;

  private @Nullable Object state;

  private boolean proceeded;
  private @Nullable Object result;
  private @Nullable Throwable thrown;

  private Invocation(ThreadContext context, @Nullable Invocation outer) {
    this.context = context;
    this.outer = outer;
  }

  public ThreadContext context() {
    return context;
  }

  /** {@link ThreadContext#get}, with a look-up only when the key changes. */
  @SuppressWarnings("unchecked")
  public <T> T stateOf(ThreadContext.Key<T> key) {
    if (stateKey != key) {
      state = context.get(key);
      stateKey = key;
    }
    return (T) requireNonNull(state);
  }

  public Enum<?> operation() {
    return target.hook.operation;
  }

  /** The real method, for calls that are made later or on another thread. */
  public Target target() {
    return target;
  }

  public Object receiver() {
    return receiver;
  }

  /** The arguments as the application passed them, so any may be null. */
  public Object[] arguments() {
    return arguments != null ? arguments : NO_ARGUMENTS;
  }

  /** The calling class, or null for a call with no rewritten site. */
  public @Nullable String site() {
    return site;
  }

  /** Whether it comes from within another hooked call whose real method has yet to run. */
  public boolean precedesItsOuterCall() {
    return outer != null && outer.outer != null && !outer.proceeded;
  }

  /** Runs the real method as the application called it. */
  @Override
  public @Nullable Object proceed() throws Throwable {
    return proceed(receiver, arguments());
  }

  /** Runs the real method on another receiver or with other arguments. */
  public @Nullable Object proceed(Object on, Object... with) throws Throwable {
    proceeded = true;
    thrown = null;
    running = on;
    try {
      Object value = target.invoker.invoke(on, with);
      result = value;
      return value;
    } catch (Throwable failure) {
      thrown = failure;
      throw failure;
    }
  }

  /** Marks an unchecked exception as meant for the application. */
  public <T extends Throwable> T deliberate(T exception) {
    thrown = exception;
    return exception;
  }

  /**
   * The agent's own faults are of these three types, so any other error, such as a failed
   * assertion, is from the application's code.
   */
  boolean isMeantForTheApplication(Throwable exception) {
    return exception == thrown
        || !(exception instanceof RuntimeException
            || exception instanceof LinkageError
            || exception instanceof VirtualMachineError);
  }

  /** The outcome of the real method, which runs now unless it already has. */
  @Nullable Object proceedOnce() throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return proceeded ? result : proceed();
  }

  /** Whether this thread's innermost hooked call is running the real method of this object. */
  static boolean isRunning(Object receiver, Hook asking) {
    Invocation top = (Invocation) ThreadContext.current().invocation;
    return top != null
        && top.running == receiver
        && (!asking.stallsSockets() || top.target.hook == asking);
  }

  /** Begins a hooked call on this thread. */
  @SuppressWarnings("ReferenceEquality") // Sites are constants.
  static Invocation push(
      Target target, Object receiver, Object @Nullable [] arguments, @Nullable String site) {
    ThreadContext context = ThreadContext.current();
    Invocation top = (Invocation) context.invocation;
    if (top == null) {
      // The root, which stands for no call.
      top = new Invocation(context, null);
    }
    Invocation next = top.inner;
    if (next == null) {
      next = top.inner = new Invocation(context, top);
    }
    // Storing a reference costs a write barrier, and these two are most often there already.
    if (next.target != target) {
      next.target = target;
    }
    if (next.site != site) {
      next.site = site;
    }
    next.receiver = receiver;
    next.arguments = arguments;
    context.invocation = next;
    return next;
  }

  /**
   * Forgets the application's objects, which would keep a redeployed application in memory. A pop
   * that is lost to a stack overflow is made good by the next one further out.
   */
  @SuppressWarnings("NullAway")
  void pop() {
    if (!target.isOfTheJdk) {
      target = null;
    }
    receiver = null;
    arguments = null;
    running = null;
    result = null;
    thrown = null;
    proceeded = false;
    context.invocation = outer;
  }
}
