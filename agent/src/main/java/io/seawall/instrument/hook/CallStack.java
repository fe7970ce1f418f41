package io.seawall.instrument.hook;

import io.seawall.call.ThreadContext;
import org.jspecify.annotations.Nullable;

/** The hooked calls in progress on one thread. */
final class CallStack {
  private static final ThreadContext.Key<CallStack> KEY =
      new ThreadContext.Key<CallStack>() {
        @Override
        protected CallStack create(ThreadContext context) {
          return new CallStack(context);
        }
      };

  private Invocation top;

  private CallStack(ThreadContext context) {
    top = new Invocation(context, null);
  }

  static CallStack current() {
    return ThreadContext.current().get(KEY);
  }

  Invocation push(
      Target target, Object receiver, Object @Nullable [] arguments, @Nullable String site) {
    top = top.enter(target, receiver, arguments, site);
    return top;
  }

  /**
   * Takes the invocation, so that if a stack overflow skips one pop, the next still restores the
   * top.
   */
  void pop(Invocation invocation) {
    top = invocation.leave();
  }

  boolean isRunning(Object receiver) {
    return top.running == receiver;
  }
}
