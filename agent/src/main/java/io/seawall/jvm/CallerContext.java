package io.seawall.jvm;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** What a call takes along when it goes on in a thread of ours: its class loader and its trace. */
public final class CallerContext {
  /** OpenTelemetry's agent puts this on the boot class path. It cannot see through our timers. */
  private static final String TRACE =
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context";

  private static final @Nullable Method CURRENT_TRACE = traceMethod("current");
  private static final @Nullable Method WRAP = traceMethod("wrap", Runnable.class);

  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final @Nullable Object trace = invoke(CURRENT_TRACE, null);

  /** Runs the step as if on the thread that made this object. */
  public void run(Runnable step) {
    Runnable traced = trace == null ? null : (Runnable) invoke(WRAP, trace, step);
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      (traced != null ? traced : step).run();
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static @Nullable Method traceMethod(String name, Class<?>... parameters) {
    try {
      return Class.forName(TRACE, false, null).getMethod(name, parameters);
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
