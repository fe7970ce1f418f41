package io.seawall.jvm;

import io.seawall.jvm.trace.Trace;
import java.lang.reflect.Method;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * What a call takes along when it goes on in a thread of ours: its class loader, its trace, and
 * under a security manager the limits of its permissions.
 */
public final class CallerContext {
  // OpenTelemetry's agent cannot see through our timers.
  private static final @Nullable Method CURRENT_TRACE = traceMethod("current");
  private static final @Nullable Method WRAP = traceMethod("wrap", Runnable.class);

  private final @Nullable AccessControlContext permissions =
      System.getSecurityManager() == null ? null : AccessController.getContext();
  private final @Nullable ClassLoader loader =
      permissions == null
          ? contextLoader()
          : Privileged.<@Nullable ClassLoader>get(CallerContext::contextLoader);
  private final @Nullable Object trace = invoke(CURRENT_TRACE, null);

  /** Runs the step as if on the thread that made this object. */
  public void run(Runnable step) {
    Runnable traced = trace == null ? null : (Runnable) invoke(WRAP, trace, step);
    ClassLoader own = swapContextLoader(loader);
    try {
      runPermitted(traced != null ? traced : step);
    } finally {
      swapContextLoader(own);
    }
  }

  private void runPermitted(Runnable step) {
    if (permissions == null) {
      step.run();
      return;
    }
    PrivilegedAction<Boolean> action =
        () -> {
          step.run();
          return true;
        };
    AccessController.doPrivileged(action, permissions);
  }

  private static @Nullable ClassLoader contextLoader() {
    return Thread.currentThread().getContextClassLoader();
  }

  private static @Nullable ClassLoader swapContextLoader(@Nullable ClassLoader next) {
    return Privileged.<@Nullable ClassLoader>get(
        () -> {
          ClassLoader before = contextLoader();
          Thread.currentThread().setContextClassLoader(next);
          return before;
        });
  }

  private static @Nullable Method traceMethod(String name, Class<?>... parameters) {
    try {
      return JdkInternals.bootClass(Trace.CONTEXT).getMethod(name, parameters);
    } catch (ReflectiveOperationException noTracing) {
      return null;
    }
  }

  private static @Nullable Object invoke(
      @Nullable Method method, @Nullable Object receiver, Object... arguments) {
    try {
      return method == null ? null : method.invoke(receiver, arguments);
    } catch (ReflectiveOperationException callGoesOnUntraced) {
      return null;
    }
  }
}
