package io.seawall.client.method;

import io.seawall.guard.Guard;
import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import io.seawall.policy.match.CallPattern;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code Client#*} from a method with which the client begins a thread of its own. That may
 * be a reader's loop, which a timeout or a refusal would end for good.
 */
final class OwnThreads {
  private final RealMethod method;
  private final CallPattern pattern;

  /** Then it is an ordinary method, and its calls need no look at the stack. */
  private volatile boolean hasOtherCallers;

  OwnThreads(RealMethod method, CallPattern pattern) {
    this.method = method;
    this.pattern = pattern;
  }

  static boolean mayBeginWith(MethodKey key) {
    return !Modifier.isPublic(key.access)
        || (key.parameters() == 0 && (key.name.equals("run") || key.name.equals("call")));
  }

  /** Null if the application has made this call. */
  @Nullable Work workUnder(Guard guard) {
    if (hasOtherCallers || !isOnOne()) {
      return null;
    }
    Log.unprotected(
        method
            + " runs on a thread of its own, and so is protected only if a policy spells it out");
    return new Work(guard.policy.name);
  }

  private boolean isOnOne() {
    for (Class<?> caller : Callers.onThisThread()) {
      ClassLoader loader = Privileged.loaderOf(caller);
      if (!OwnClasses.isJdk(loader)
          && loader != OwnClasses.LOADER
          && !caller.isAssignableFrom(method.owner)
          && !pattern.coversType(caller.getName())) {
        hasOtherCallers = true;
        return false;
      }
    }
    return true;
  }

  /** One run of the method, within which the policy covers nothing. */
  final class Work {
    private final String policy;

    private Work(String policy) {
      this.policy = policy;
    }

    @Nullable Object run(@Nullable Object receiver, Object @Nullable [] arguments)
        throws Throwable {
      MethodThread thread = MethodThread.current();
      String outer = thread.exemptFrom;
      thread.exemptFrom = policy;
      try {
        return method.run(thread, receiver, arguments);
      } finally {
        thread.exemptFrom = outer;
      }
    }
  }
}
