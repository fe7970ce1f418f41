package io.seawall.client.method;

import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.MethodKey;
import io.seawall.instrument.hook.NamedMethods;
import io.seawall.jvm.Grant;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Policy;
import java.security.PrivilegedAction;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Puts the methods that policies name under their guards. The agent's own faults stop here. */
public final class MethodAdapter implements NamedMethods {
  private final Routes routes;
  private volatile List<Policy> policies = Collections.emptyList();

  /** Stored with the application's own classes, and so collected with them. */
  private final ClassValue<Map<String, Binding>> bindings =
      new ClassValue<Map<String, Binding>>() {
        @Override
        protected Map<String, Binding> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>(4);
        }
      };

  public MethodAdapter(Routes routes) {
    this.routes = routes;
    // Loads its classes now, and not from within the JDK's own code.
    usesAChannel();
  }

  /** Comes after each change of the routes' rules. */
  public void follow(List<Policy> inForce) {
    policies = inForce;
  }

  @Override
  public @Nullable Object divert(Class<?> type, String key) {
    try {
      MethodThread thread = MethodThread.current();
      if (thread.isEntering(key) || thread.context.worksForAgent() || Grant.isWithheld()) {
        return null;
      }
      Binding binding = bindings.get(type).get(key);
      if (binding == null || !binding.isValidUnder(policies)) {
        binding = bind(type, key, thread);
      }
      RealMethod method = binding == null ? null : binding.method;
      if (binding == null || method == null) {
        return null;
      }
      Guard guard = binding.guard();
      if (guard != null && !thread.holds(guard)) {
        Object ownWork = binding.ownThreads == null ? null : binding.ownThreads.workUnder(guard);
        return ownWork != null ? ownWork : MethodCall.of(guard, method, thread);
      }
      return method.isToBeFollowed(thread) ? method : null;
    } catch (RuntimeException | LinkageError | VirtualMachineError fault) {
      noteFault(fault);
      return null;
    }
  }

  @Override
  public @Nullable Object call(
      Object diverted, @Nullable Object receiver, Object @Nullable [] arguments) throws Throwable {
    if (diverted instanceof RealMethod) {
      return ((RealMethod) diverted).run(MethodThread.current(), receiver, arguments);
    }
    if (diverted instanceof OwnThreads.Work) {
      return ((OwnThreads.Work) diverted).run(receiver, arguments);
    }
    MethodCall call = (MethodCall) diverted;
    try {
      return call.make(receiver, arguments);
    } catch (RuntimeException | LinkageError | VirtualMachineError exception) {
      if (call.isMeantForTheApplication(exception)) {
        throw exception;
      }
      noteFault(exception);
      return call.proceedOnce();
    }
  }

  @Override
  public void interrupts(Thread target) {
    Interrupts.comesTo(target);
  }

  @Override
  public void usesAChannel() {
    Interrupts.keepFromChannel();
  }

  /**
   * Null while it binds another: that loads classes, and a loader's method may be named too. Null
   * also within the class's own initializer, which a refusal would break for good.
   */
  private @Nullable Binding bind(Class<?> type, String key, MethodThread thread) {
    if (thread.binds || isInitializing(type)) {
      return null;
    }
    thread.binds = true;
    try {
      Binding binding =
          Privileged.get(
              new PrivilegedAction<Binding>() {
                @Override
                public Binding run() {
                  return new Binding(type, MethodKey.parse(key), key, policies, routes);
                }
              });
      bindings.get(type).put(key, binding);
      return binding;
    } finally {
      thread.binds = false;
    }
  }

  private static boolean isInitializing(Class<?> type) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>") && frame.getClassName().equals(type.getName())) {
        return true;
      }
    }
    return false;
  }

  /** A stack that overflows in our frames was about to overflow in the application's. */
  private static void noteFault(Throwable fault) {
    if (!(fault instanceof StackOverflowError)) {
      Log.fault("a call to a named method ran unprotected", fault);
    }
  }
}
