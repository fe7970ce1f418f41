package io.seawall.instrument.hook;

import io.seawall.call.TaskEvent;
import io.seawall.call.ThreadContext;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.bridge.SeawallBridge;
import io.seawall.jvm.log.Log;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes each call from the bridge to its adapter. The agent's own faults stop here. */
public final class Dispatcher extends SeawallBridge {
  @SuppressWarnings("NullAway.Init") // Set before the first such method is rewritten.
  private static volatile NamedMethods named;

  private final Hooks hooks;
  private final Routes routes;
  private final Linker linker;

  Dispatcher(Hooks hooks, Routes routes) {
    this.hooks = hooks;
    this.routes = routes;
    linker = new Linker(hooks, routes);
  }

  public static void install(Hooks hooks, Routes routes) {
    new Dispatcher(hooks, routes).install();
  }

  public static void install(NamedMethods methods) {
    named = methods;
  }

  @Override
  protected @Nullable Object onCall(
      @Nullable Object receiver, Object @Nullable [] arguments, int hook, @Nullable String site)
      throws Throwable {
    if (receiver == null) {
      throw onNull(hooks.get(hook));
    }
    Target target = linker.target(receiver.getClass(), hook);
    Invocation invocation = Invocation.push(target, receiver, arguments, site);
    try {
      return target.adapter == null ? invocation.proceed() : target.adapter.intercept(invocation);
    } catch (Throwable exception) {
      if (invocation.isMeantForTheApplication(exception)) {
        throw exception;
      }
      Log.fault("a call to " + target.hook.name + " ran unprotected", exception);
      return invocation.proceedOnce();
    } finally {
      invocation.pop();
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Both names are interned.
  protected boolean isWanted(Object receiver, int hook, String declaring) {
    Hook asking = hooks.get(hook);
    return (!asking.needsDeadlines() || routes.hasDeadlines())
        && !Invocation.isRunning(receiver, asking)
        && appliesOnThisThread(hook)
        && linker.implementer(receiver.getClass(), hook) == declaring;
  }

  @Override
  protected void onResult(@Nullable Object result, int hook) throws Throwable {
    if (result != null && appliesOnThisThread(hook)) {
      onCall(result, null, hook, null);
    }
  }

  @Override
  protected void onTask(@Nullable Object task, int event) {
    TaskEvent.report(task, event);
  }

  @Override
  protected @Nullable Object onDivert(Class<?> type, String method) {
    return named.divert(type, method);
  }

  @Override
  protected @Nullable Object onCallNamed(
      Object diverted, @Nullable Object receiver, Object @Nullable [] arguments) throws Throwable {
    return named.call(diverted, receiver, arguments);
  }

  @Override
  protected void onInterrupt(Thread target) {
    named.interrupts(target);
  }

  @Override
  protected void onChannel() {
    named.usesAChannel();
  }

  private boolean appliesOnThisThread(int hook) {
    return !hooks.get(hook).needsDialer() || ThreadContext.current().dialer() != null;
  }

  /** The application's own mistake, so its trace begins at the call site, as with no agent. */
  private static NullPointerException onNull(Hook hook) {
    String method = hook.owner.replace('/', '.') + "." + hook.name;
    NullPointerException mistake = new NullPointerException("Cannot invoke " + method + " on null");
    StackTraceElement[] trace = mistake.getStackTrace();
    // This method, onCall and the bridge.
    mistake.setStackTrace(Arrays.copyOfRange(trace, Math.min(3, trace.length), trace.length));
    return mistake;
  }
}
