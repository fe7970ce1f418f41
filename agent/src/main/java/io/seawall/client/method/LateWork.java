package io.seawall.client.method;

import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.log.Log;
import java.util.List;
import java.util.regex.Pattern;

/** Knows the methods whose work goes on after they have returned, and that give no stage for it. */
final class LateWork {
  private static final Pattern PROMISE =
      Pattern.compile(
          ".*\\.Future|.*(reactivestreams\\.|Flow\\$)Publisher|io\\.reactivex\\..*Source"
              + "|io\\.smallrye\\.mutiny\\.Uni|kotlinx\\.coroutines\\.(Job|flow\\.Flow)");

  private LateWork() {}

  /**
   * Kotlin calls a suspend function again each time it resumes. A refusal then would skip the rest
   * of it, and its {@code finally} blocks.
   */
  static boolean isOfACoroutine(Class<?> owner, MethodKey key) {
    Class<?> parent = owner.getSuperclass();
    if (parent != null && parent.getName().startsWith("kotlin.coroutines.jvm.internal.")) {
      return true;
    }
    boolean suspends = key.descriptor.contains("Lkotlin/coroutines/Continuation;)");
    if (suspends) {
      Log.unprotected(
          (owner.getName() + "#" + key.name)
              + " is a suspend function, and so is not protected; name the method that it calls");
    }
    return suspends;
  }

  /** Takes the type of the method's result, and those above it. */
  static void warnOf(RealMethod method, List<Class<?>> resultTypes) {
    for (Class<?> type : resultTypes) {
      if (!method.returnsAStage && PROMISE.matcher(type.getName()).matches()) {
        Log.unprotected(
            (method + " returns a " + method.resultType.getName())
                + ", whose work is not protected; name the method that waits for it");
      }
    }
  }
}
