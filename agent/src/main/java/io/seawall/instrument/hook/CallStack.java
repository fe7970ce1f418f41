package io.seawall.instrument.hook;

import org.jspecify.annotations.Nullable;

/** The hooked calls in progress on one thread. */
final class CallStack {
  private static final ThreadLocal<CallStack> STACKS =
      new ThreadLocal<CallStack>() {
        @Override
        protected CallStack initialValue() {
          return new CallStack();
        }
      };

  private Invocation top = new Invocation(null);

  static CallStack current() {
    return STACKS.get();
  }

  Invocation push(
      Target target, Object receiver, Object @Nullable [] arguments, @Nullable String site) {
    top = top.enter(target, receiver, arguments, site);
    return top;
  }

  /** Takes the invocation, so that a pop lost to a stack overflow is made good by the next. */
  void pop(Invocation invocation) {
    top = invocation.leave();
  }

  boolean isRunning(Object receiver) {
    return top.running == receiver;
  }
}
