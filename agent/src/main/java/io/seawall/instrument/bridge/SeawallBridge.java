package io.seawall.instrument.bridge;

import org.jspecify.annotations.Nullable;

/**
 * The one class that rewritten code calls. The build moves it to java.lang, which every class
 * loader and module can see, so it speaks only JDK types.
 */
public abstract class SeawallBridge {
  @SuppressWarnings("NullAway.Init") // Set before the first class is rewritten.
  private static SeawallBridge agent;

  /** Makes this the bridge's other end. Only the first call has an effect. */
  protected final void install() {
    synchronized (SeawallBridge.class) {
      if (agent == null) {
        agent = this;
      }
    }
  }

  /** Stands in for the hooked method. {@code site} names the calling class, if it is known. */
  public static @Nullable Object call(
      Object receiver, Object @Nullable [] arguments, int hook, @Nullable String site)
      throws Throwable {
    return agent.onCall(receiver, arguments, hook, site);
  }

  /** Tells a prologue in the class {@code declaring} whether to divert to {@link #call}. */
  public static boolean wanted(Object receiver, int hook, String declaring) {
    return agent.isWanted(receiver, hook, declaring);
  }

  /** Announces a method that then runs as usual, unless this throws. */
  public static void notice(Object receiver, Object @Nullable [] arguments, int hook)
      throws Throwable {
    agent.onCall(receiver, arguments, hook, null);
  }

  /** Announces what a static method is about to return. */
  public static void result(@Nullable Object result, int hook) throws Throwable {
    agent.onResult(result, hook);
  }

  /** Announces what becomes of a task in one of the JDK's executors or futures. */
  public static void task(@Nullable Object task, int event) {
    agent.onTask(task, event);
  }

  /** A method that a policy names begins. Returns null unless it is to divert to the next. */
  public static @Nullable Object divert(Class<?> type, String method) {
    return agent.onDivert(type, method);
  }

  /** Stands in for a method that a policy names. */
  public static @Nullable Object callNamed(
      Object diverted, @Nullable Object receiver, Object @Nullable [] arguments) throws Throwable {
    return agent.onCallNamed(diverted, receiver, arguments);
  }

  /** Announces an interrupt. */
  public static void interrupts(Thread target) {
    agent.onInterrupt(target);
  }

  /** Announces I/O on a channel. */
  public static void usesAChannel() {
    agent.onChannel();
  }

  protected abstract @Nullable Object onDivert(Class<?> type, String method);

  protected abstract @Nullable Object onCallNamed(
      Object diverted, @Nullable Object receiver, Object @Nullable [] arguments) throws Throwable;

  protected abstract void onInterrupt(Thread target);

  protected abstract void onChannel();

  protected abstract void onTask(@Nullable Object task, int event);

  protected abstract void onResult(@Nullable Object result, int hook) throws Throwable;

  protected abstract @Nullable Object onCall(
      Object receiver, Object @Nullable [] arguments, int hook, @Nullable String site)
      throws Throwable;

  protected abstract boolean isWanted(Object receiver, int hook, String declaring);
}
